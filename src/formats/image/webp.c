/* WebP, through libwebp. */
#include <stdlib.h>
#include <webp/decode.h>
#include <webp/demux.h>

#include "formats/image/exif.h"
#include "formats/input.h"
#include "image/original.h"

enum {
    CHANNELS = 4,
    KIND_PLACE = 8,
};

static whorl_status fail_damaged(whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_DAMAGED, "damaged WebP: the file is garbled or cut short");
}

/* Returns the orientation tag, or 0. */
static unsigned read_metadata(const WebPDemuxer *chunks, whorl_image *image)
{
    image->ppi_x = image->ppi_y = 0;
    WebPChunkIterator exif;
    if (!WebPDemuxGetChunk(chunks, "EXIF", 1, &exif))
        return 0;
    const wh_span block = {exif.chunk.bytes, exif.chunk.size};
    const size_t mark = WH_STARTS_WITH(block, WH_EXIF_MARK) ? sizeof WH_EXIF_MARK - 1 : 0;
    return wh_exif_read((wh_span){exif.chunk.bytes + mark, block.size - mark}, image);
}

static whorl_status read_pixels(WebPData stream, whorl_image *image, whorl_error *error)
{
    const size_t area = wh_image_area(image);
    uint8_t *pixels = malloc(area * CHANNELS);
    if (!pixels)
        return wh_fail_memory(error);
    const bool sound = WebPDecodeRGBAInto(stream.bytes, stream.size, pixels, area * CHANNELS,
                                          image->width * CHANNELS);
    for (size_t i = 0; sound && i < area; i++)
        wh_image_put(image, i, pixels + i * CHANNELS, CHANNELS);
    free(pixels);
    return sound ? WHORL_OK : fail_damaged(error);
}

static whorl_status decode(const WebPDemuxer *chunks, whorl_input *input, whorl_image **image,
                           whorl_error *error)
{
    WebPIterator frame;
    if (!WebPDemuxGetFrame(chunks, 1, &frame))
        return fail_damaged(error);
    WH_TRY(wh_image_new(frame.width, frame.height, image, error));
    const unsigned orientation = read_metadata(chunks, *image);
    WH_TRY(wh_size_limit_check(wh_input_size_limit(input), *image, error));
    WH_TRY(wh_check_compression_ratio(*image, frame.fragment.size, error));
    if (wh_input_keeps_originals(input))
        WH_TRY(wh_image_keep(*image, true, WHORL_DEPTH_8, error));
    WH_TRY(read_pixels(frame.fragment, *image, error));
    if (frame.num_frames > 1)
        wh_input_note(input, "only the first frame of the animation is read");
    return wh_input_orient(input, image, orientation, error);
}

static whorl_status read_webp(wh_span file, whorl_input *input, whorl_error *error)
{
    WebPDemuxer *chunks = WebPDemux(&(WebPData){file.data, file.size});
    if (!chunks)
        return fail_damaged(error);
    whorl_image *image = NULL;
    const whorl_status status = decode(chunks, input, &image, error);
    WebPDemuxDelete(chunks);
    return wh_input_add_image(input, image, status, error);
}

static bool is_webp(wh_span file)
{
    return WH_STARTS_WITH(file, "RIFF") && file.size > KIND_PLACE &&
           WH_STARTS_WITH(
               ((wh_span){(const uint8_t *)file.data + KIND_PLACE, file.size - KIND_PLACE}),
               "WEBP");
}

const wh_format wh_format_webp = {
    .name = "webp",
    .recognises = is_webp,
    .read = read_webp,
    .embeddable = true,
};
