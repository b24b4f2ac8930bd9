/* Choosing a video's source by its content. */
#include "formats/video/video.h"

#include <stdlib.h>
#include <string.h>

#include "base/chars.h"
#include "base/numeric.h"
#include "os/file.h"
#include "os/folder.h"

/* Containers that are never taken for raw frames: MP4 and QuickTime, Matroska and WebM, AVI, Ogg.
 */
static const struct {
    size_t offset;
    char text[5];
} CONTAINERS[] = {{4, "ftyp"}, {0, "\x1A\x45\xDF\xA3"}, {0, "RIFF"}, {0, "OggS"}};

whorl_status wh_video_shape(whorl_video *video, whorl_frame shape, whorl_error *error)
{
    if (shape.width > WHORL_VIDEO_MAX_SIDE || shape.height > WHORL_VIDEO_MAX_SIDE)
        return wh_fail(error, WHORL_ERR_LIMIT, "frames of %d x %d are past the limit of %d a side",
                       shape.width, shape.height, WHORL_VIDEO_MAX_SIDE);
    const size_t luma = (size_t)shape.width * (size_t)shape.height;
    const size_t chroma = (size_t)shape.chroma_width * (size_t)shape.chroma_height;
    if (video->planes_size != luma + 2 * chroma) {
        free(video->planes);
        video->planes_size = luma + 2 * chroma;
        video->planes = malloc(video->planes_size);
    }
    if (!video->planes)
        return wh_fail_memory(error);
    shape.luma = video->planes;
    shape.cb = chroma ? shape.luma + luma : NULL;
    shape.cr = chroma ? shape.cb + chroma : NULL;
    video->frame = shape;
    return WHORL_OK;
}

static bool starts_as_container(const whorl_video *video)
{
    for (size_t i = 0; i < WH_COUNT(CONTAINERS); i++)
        if (memcmp(video->start + CONTAINERS[i].offset, CONTAINERS[i].text,
                   strlen(CONTAINERS[i].text)) == 0)
            return true;
    return false;
}

/* WebM from a browser: after the short header comes a Segment whose size is "unknown". */
static bool is_open_ended(FILE *file)
{
    static const char SEGMENT[] = "\x18\x53\x80\x67\x01\xFF\xFF\xFF\xFF\xFF\xFF\xFF";
    char head[128] = {0};
    const size_t size = fread(head, 1, sizeof head, file);
    for (size_t at = 0; at + strlen(SEGMENT) <= size; at++)
        if (memcmp(head + at, SEGMENT, strlen(SEGMENT)) == 0)
            return true;
    return false;
}

static whorl_status begin_stream(whorl_video *video, const whorl_video_options *options,
                                 whorl_error *error)
{
    if (wh_video_starts_as_y4m(video))
        return wh_video_begin_y4m(video, error);
    if (video->start_size == 0)
        return wh_fail(error, WHORL_ERR_FORMAT, "is empty");
    if (options && (options->width || options->height) && !starts_as_container(video))
        return wh_video_begin_raw(video, options->width, options->height, error);
    if (!video->path || wh_regular_size(video->path) == 0)
        return wh_fail(error, WHORL_ERR_FORMAT,
                       "is not Y4M; raw frames need their size, and other video must be a file");
    video->open_ended = is_open_ended(video->stream);
    fclose(video->stream);
    video->stream = NULL;
    return wh_video_begin_ffmpeg(video, options && options->untrusted, error);
}

static whorl_status begin_path(whorl_video *video, const whorl_video_options *options,
                               whorl_error *error)
{
    if (wh_is_folder(video->path))
        return wh_error_prefix(error, wh_video_begin_folder(video, error), video->path);
    video->stream = fopen(video->path, "rbe");
    if (!video->stream)
        return wh_fail_system(error, video->path, "open");
    return wh_error_prefix(error, begin_stream(video, options, error), video->path);
}

static whorl_status hand_over(whorl_status status, whorl_video *video, whorl_video **result)
{
    *result = status == WHORL_OK ? video : NULL;
    if (status != WHORL_OK)
        whorl_video_close(video);
    return status;
}

whorl_status whorl_video_open(const char *path, const whorl_video_options *options,
                              whorl_video **video, whorl_error *error)
{
    whorl_video *opened = calloc(1, sizeof *opened);
    if (opened)
        opened->path = wh_string_copy(path);
    const bool made = opened && opened->path;
    return hand_over(made ? begin_path(opened, options, error) : wh_fail_memory(error), opened,
                     video);
}

whorl_status whorl_video_open_bytes(const void *data, size_t size,
                                    const whorl_video_options *options, whorl_video **video,
                                    whorl_error *error)
{
    whorl_video *opened = calloc(1, sizeof *opened);
    if (opened)
        opened->stream = wh_stream_of((wh_span){data, size});
    const bool made = opened && opened->stream;
    return hand_over(made ? begin_stream(opened, options, error) : wh_fail_memory(error), opened,
                     video);
}

whorl_status whorl_video_read(whorl_video *video, const whorl_frame **frame, whorl_error *error)
{
    *frame = NULL;
    if (video->ended)
        return WHORL_OK;
    whorl_status status = video->read(video, error);
    if (status == WHORL_OK && video->ended && video->frames_read == 0)
        status = wh_fail(error, WHORL_ERR_DAMAGED, "holds no frames");
    video->ended |= status != WHORL_OK;
    if (!video->ended) {
        video->frames_read++;
        *frame = &video->frame;
    }
    return video->path ? wh_error_prefix(error, status, video->path) : status;
}

const char *whorl_video_note(const whorl_video *video)
{
    return video->note.text[0] ? video->note.text : NULL;
}

void whorl_video_close(whorl_video *video)
{
    if (!video)
        return;
    if (video->decoder.id)
        wh_child_stop(&video->decoder);
    else if (video->stream)
        fclose(video->stream);
    whorl_file_list_free(video->listing);
    free((void *)video->images);
    free(video->planes);
    free(video->path);
    free(video);
}
