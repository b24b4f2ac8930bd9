/* A folder of images as a video. */
#include <stdlib.h>
#include <string.h>

#include "base/chars.h"
#include "base/numeric.h"
#include "formats/video/video.h"
#include "image/grey.h"

static const char *const EXTENSIONS[] = {".png", ".jpg", ".jpeg", ".bmp",  ".pgm",
                                         ".ppm", ".pnm", ".tif",  ".tiff", ".jp2"};
static const char DIGITS[] = "0123456789";

bool whorl_is_frame_name(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && wh_listed_caseless(dot, EXTENSIONS, WH_COUNT(EXTENSIONS));
}

/* Runs of digits compare by value, however long. */
static int compare_naturally(const void *first, const void *second)
{
    const char *a = *(const char *const *)first;
    const char *b = *(const char *const *)second;
    const int plainly = strcmp(a, b);
    while (*a && *b) {
        size_t length = 1;
        if (strchr(DIGITS, *a) && strchr(DIGITS, *b)) {
            a += strspn(a, "0");
            b += strspn(b, "0");
            length = strspn(a, DIGITS);
            if (length != strspn(b, DIGITS))
                return WH_ORDER(length, strspn(b, DIGITS));
        }
        const int order = memcmp(a, b, length);
        if (order != 0)
            return order;
        a += length;
        b += length;
    }
    return *a || *b ? strcmp(a, b) : plainly;
}

static int sample_at(const whorl_raster *image, int y, int index)
{
    const void *row = (const uint8_t *)image->samples + (size_t)y * image->stride;
    if (image->depth == WHORL_DEPTH_8)
        return ((const uint8_t *)row)[index];
    return (((const uint16_t *)row)[index] * WH_WHITE + UINT16_MAX / 2) / UINT16_MAX;
}

/* As in JPEG: a colour less the luma, over its `span` in thousandths. */
static uint8_t chroma(int colour, int luma, int span)
{
    return (uint8_t)wh_min(((colour - luma) * 1000 + 128 * span + span / 2) / span, WH_WHITE);
}

static void split_planes(const whorl_raster *image, uint8_t *planes)
{
    const size_t area = (size_t)image->width * (size_t)image->height;
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++, planes++) {
            const int red = sample_at(image, y, x * image->channels);
            *planes = (uint8_t)red;
            if (image->channels < 3)
                continue;
            const int green = sample_at(image, y, x * image->channels + 1);
            const int blue = sample_at(image, y, x * image->channels + 2);
            *planes = wh_grey((unsigned)red, (unsigned)green, (unsigned)blue);
            planes[area] = chroma(blue, *planes, 1772);
            planes[2 * area] = chroma(red, *planes, 1402);
        }
    }
}

static whorl_status take_image(whorl_video *video, const whorl_raster *image, whorl_error *error)
{
    const whorl_frame *last = &video->frame;
    if (image->depth == WHORL_DEPTH_FLOAT)
        return wh_fail(error, WHORL_ERR_FORMAT, "a frame must have 8 or 16 bits, not floats");
    if (video->frames_read > 0 && (image->width != last->width || image->height != last->height))
        return wh_fail(error, WHORL_ERR_DAMAGED, "is %d x %d, and the frames before it %d x %d",
                       image->width, image->height, last->width, last->height);
    whorl_frame shape = {image->width, image->height, .full_range = true};
    if (image->channels >= 3) {
        shape.chroma_width = image->width;
        shape.chroma_height = image->height;
    }
    WH_TRY(wh_video_shape(video, shape, error));
    split_planes(image, video->planes);
    return WHORL_OK;
}

static whorl_status read_image(whorl_video *video, whorl_error *error)
{
    video->ended = video->frames_read == video->image_count;
    if (video->ended)
        return WHORL_OK;
    const char *path = video->images[video->frames_read];
    whorl_raster image;
    const whorl_status read = whorl_read_raster(path, 0, &image, error);
    if (read == WHORL_ERR_ARGUMENT)
        return wh_fail(error, WHORL_ERR_FORMAT, "%s: holds several images, not one frame", path);
    WH_TRY(read);
    const whorl_status status = take_image(video, &image, error);
    whorl_raster_free(&image);
    return wh_error_prefix(error, status, path);
}

whorl_status wh_video_begin_folder(whorl_video *video, whorl_error *error)
{
    const char *folder = video->path;
    WH_TRY(whorl_list_files(&folder, 1, &video->listing, error));
    const size_t count = whorl_file_list_count(video->listing);
    video->images = (const char **)calloc(count + 1, sizeof *video->images);
    if (!video->images)
        return wh_fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        const whorl_file *file = whorl_file_list_at(video->listing, i);
        if (file->name == file->relative && whorl_is_frame_name(file->path))
            video->images[video->image_count++] = file->path;
    }
    if (video->image_count == 0)
        return wh_fail(error, WHORL_ERR_FORMAT, "holds no images to take as frames");
    qsort((void *)video->images, video->image_count, sizeof *video->images, compare_naturally);
    video->read = read_image;
    return WHORL_OK;
}
