#include "formats/image/tiff_stream.h"

#include <string.h>

#include "base/numeric.h"
#include "whorl/image.h"

/* The largest image as one strip of four channels; no honest file needs more at once. */
static const tmsize_t MAX_ALLOCATION = (tmsize_t)4 * WHORL_IMAGE_MAX_SIDE * WHORL_IMAGE_MAX_SIDE;

static toff_t size_of(thandle_t handle)
{
    const wh_tiff_stream *stream = handle;
    return stream->out ? stream->out->size : stream->in.size;
}

static tmsize_t take_bytes(thandle_t handle, void *data, tmsize_t size)
{
    wh_tiff_stream *stream = handle;
    const size_t left = stream->in.size - wh_min_size(stream->position, stream->in.size);
    const size_t count = wh_min_size((size_t)size, left);
    if (count)
        memcpy(data, (const uint8_t *)stream->in.data + stream->position, count);
    stream->position += count;
    stream->cut_short |= count < (size_t)size;
    return (tmsize_t)count;
}

static tmsize_t give_bytes(thandle_t handle, void *data, tmsize_t size)
{
    wh_tiff_stream *stream = handle;
    wh_writer *out = stream->out;
    while (out->size < stream->position && !out->failed)
        wh_write_be(out, 0, 1);
    if (out->failed)
        return -1;
    const size_t overlap = wh_min_size((size_t)size, out->size - stream->position);
    if (overlap)
        memcpy(out->data + stream->position, data, overlap);
    wh_write_bytes(out, (const uint8_t *)data + overlap, (size_t)size - overlap);
    stream->position += (size_t)size;
    return size;
}

static toff_t seek(thandle_t handle, toff_t offset, int whence)
{
    wh_tiff_stream *stream = handle;
    if (whence != SEEK_SET)
        offset += whence == SEEK_END ? size_of(handle) : stream->position;
    return stream->position = offset;
}

static int close_nothing(thandle_t handle)
{
    (void)handle;
    return 0;
}

__attribute__((format(WH_ISO_PRINTF, 4, 0))) static int
on_error(TIFF *tiff, void *user, const char *module, const char *format, va_list arguments)
{
    (void)tiff, (void)module;
    wh_tiff_stream *stream = user;
    if (!stream->complaint[0])
        vsnprintf(stream->complaint, sizeof stream->complaint, format, arguments);
    return 1;
}

/* These decoders only warn when they make pixels up. */
__attribute__((format(WH_ISO_PRINTF, 4, 0))) static int
on_warning(TIFF *tiff, void *user, const char *module, const char *format, va_list arguments)
{
    const bool serious = module && (strstr(module, "JPEGLib") || strstr(module, "Fax") ||
                                    strstr(module, "PackBits"));
    return serious ? on_error(tiff, user, module, format, arguments) : 1;
}

TIFF *wh_tiff_open(wh_tiff_stream *stream)
{
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return NULL;
    TIFFOpenOptionsSetMaxSingleMemAlloc(options, MAX_ALLOCATION);
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, stream);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_warning, stream);
    TIFF *tiff = TIFFClientOpenExt("TIFF", stream->out ? "w" : "rm", stream, take_bytes, give_bytes,
                                   seek, close_nothing, size_of, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    return tiff;
}
