/* Uncompressed frames from a stream: raw, or YUV4MPEG2, which gives each a line of text. */
#include <inttypes.h>

#include "base/numeric.h"
#include "base/reader.h"
#include "formats/video/video.h"
#include "os/folder.h"

enum {
    MAX_LINE = 4096,
    MAX_DIGITS = 9,
    MAX_QUOTED = 24,
};

/* How many pixels across and down share a colour; none for grey. The first is the default. */
typedef struct sampling {
    const char *name;
    int across, down;
} sampling;

static const sampling SAMPLINGS[] = {
    {"420", 2, 2}, {"420jpeg", 2, 2}, {"420mpeg2", 2, 2}, {"420paldv", 2, 2},
    {"411", 4, 1}, {"422", 2, 1},     {"444", 1, 1},      {"mono", 0, 0},
};

bool wh_video_starts_as_y4m(whorl_video *video)
{
    video->start_size = fread(video->start, 1, sizeof video->start, video->stream);
    return video->start_size == sizeof video->start &&
           memcmp(video->start, WH_Y4M_SIGNATURE, sizeof video->start) == 0;
}

static whorl_status fail_inside_frame(const whorl_video *video, whorl_error *error)
{
    if (ferror(video->stream))
        return wh_fail(error, WHORL_ERR_IO, "cannot read frame %" PRIu64, video->frames_read + 1);
    return wh_fail(error, WHORL_ERR_DAMAGED, "is cut short in frame %" PRIu64,
                   video->frames_read + 1);
}

static bool at_end(FILE *stream)
{
    return ungetc(getc(stream), stream) == EOF && !ferror(stream);
}

static whorl_status read_planes(whorl_video *video, size_t present, whorl_error *error)
{
    const size_t wanted = video->planes_size - present;
    if (fread(video->planes + present, 1, wanted, video->stream) != wanted)
        return fail_inside_frame(video, error);
    return WHORL_OK;
}

static whorl_status read_raw(whorl_video *video, whorl_error *error)
{
    const size_t present = wh_min_size(video->start_size - video->start_used, video->planes_size);
    memcpy(video->planes, video->start + video->start_used, present);
    video->start_used += present;
    video->ended = present == 0 && at_end(video->stream);
    return video->ended ? WHORL_OK : read_planes(video, present, error);
}

whorl_status wh_video_begin_raw(whorl_video *video, int width, int height, whorl_error *error)
{
    if (width < 1 || height < 1)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "raw frames need a width and a height");
    WH_TRY(wh_video_shape(video, (whorl_frame){width, height, .full_range = true}, error));
    const size_t size = video->path ? wh_regular_size(video->path) : 0;
    if (size % video->planes_size != 0)
        return wh_fail(error, WHORL_ERR_DAMAGED,
                       "its %zu bytes are not a whole number of grey frames of %d x %d", size,
                       width, height);
    video->read = read_raw;
    return WHORL_OK;
}

/* Without its newline; overrun if there is none. */
static wh_reader read_line(FILE *stream, uint8_t buffer[MAX_LINE])
{
    size_t length = 0;
    int next;
    while ((next = getc(stream)) != EOF && next != '\n' && length < MAX_LINE)
        buffer[length++] = (uint8_t)next;
    return (wh_reader){.data = buffer, .size = length, .overrun = next != '\n'};
}

static bool rest_is(wh_reader word, const char *text)
{
    const size_t length = strlen(text);
    const uint8_t *bytes = wh_read_bytes(&word, length);
    return bytes && wh_reader_left(&word) == 0 && memcmp(bytes, text, length) == 0;
}

/* 0 for anything but a number. */
static int read_number(wh_reader word)
{
    int number = 0;
    for (int count = 0; wh_reader_left(&word) > 0; count++) {
        const uint32_t digit = wh_read_be(&word, 1) - '0';
        if (digit > 9 || count == MAX_DIGITS)
            return 0;
        number = number * 10 + (int)digit;
    }
    return number;
}

static whorl_status read_sampling(wh_reader word, sampling *colour, whorl_error *error)
{
    for (size_t i = 0; i < WH_COUNT(SAMPLINGS); i++) {
        *colour = SAMPLINGS[i];
        if (rest_is(word, colour->name))
            return WHORL_OK;
    }
    return wh_fail(error, WHORL_ERR_FORMAT,
                   "Y4M must have 8 bits and be mono, 411, 420, 422 or 444, not '%.*s'",
                   (int)wh_min_size(wh_reader_left(&word), MAX_QUOTED),
                   (const char *)word.data + word.position);
}

static whorl_status parse_header(wh_reader line, whorl_frame *shape, whorl_error *error)
{
    if (line.overrun)
        return wh_fail(error, WHORL_ERR_DAMAGED, "the Y4M header does not end");
    sampling colour = SAMPLINGS[0];
    while (wh_reader_left(&line) > 0) {
        wh_reader word = wh_read_until(&line, ' ');
        const uint32_t tag = wh_read_be(&word, 1);
        if (tag == 'W')
            shape->width = read_number(word);
        else if (tag == 'H')
            shape->height = read_number(word);
        else if (tag == 'C')
            WH_TRY(read_sampling(word, &colour, error));
        else if (tag == 'X' && rest_is(word, "COLORRANGE=FULL"))
            shape->full_range = true;
    }
    if (shape->width == 0 || shape->height == 0)
        return wh_fail(error, WHORL_ERR_DAMAGED, "the Y4M header gives no usable frame size");
    if (colour.across) {
        shape->chroma_width = (shape->width + colour.across - 1) / colour.across;
        shape->chroma_height = (shape->height + colour.down - 1) / colour.down;
    }
    return WHORL_OK;
}

whorl_status wh_video_read_y4m(whorl_video *video, whorl_error *error)
{
    video->ended = at_end(video->stream);
    if (video->ended)
        return WHORL_OK;
    uint8_t buffer[MAX_LINE];
    wh_reader line = read_line(video->stream, buffer);
    if (line.overrun && line.size < MAX_LINE)
        return fail_inside_frame(video, error);
    if (line.overrun || !rest_is(wh_read_until(&line, ' '), "FRAME"))
        return wh_fail(error, WHORL_ERR_DAMAGED,
                       "frame %" PRIu64 " does not start where the Y4M header says it should",
                       video->frames_read + 1);
    return read_planes(video, 0, error);
}

whorl_status wh_video_begin_y4m(whorl_video *video, whorl_error *error)
{
    uint8_t buffer[MAX_LINE];
    whorl_frame shape = {0};
    WH_TRY(parse_header(read_line(video->stream, buffer), &shape, error));
    video->read = wh_video_read_y4m;
    return wh_video_shape(video, shape, error);
}
