/* GIF, through giflib, a row at a time. */
#include <gif_lib.h>

#include "base/numeric.h"
#include "base/reader.h"
#include "formats/input.h"
#include "image/original.h"

typedef struct gif_decoder {
    GifFileType *gif;
    wh_reader in;
    int transparent; /* a colour's number */
    whorl_image *image;
} gif_decoder;

static whorl_status fail_damaged(const gif_decoder *decoder, int code, whorl_error *error)
{
    const char *cause = decoder->in.overrun ? "the file is cut short" : GifErrorString(code);
    return wh_fail(error, WHORL_ERR_DAMAGED, "damaged GIF: %s",
                   cause ? cause : "its structure is broken");
}

static int take_bytes(GifFileType *gif, GifByteType *data, int size)
{
    wh_reader *in = gif->UserData;
    wh_read_into(in, data, (size_t)size);
    return in->overrun ? 0 : size;
}

static bool read_extension(gif_decoder *decoder)
{
    int kind;
    GifByteType *block;
    bool sound = DGifGetExtension(decoder->gif, &kind, &block);
    GraphicsControlBlock control;
    if (sound && block && kind == GRAPHICS_EXT_FUNC_CODE &&
        DGifExtensionToGCB(block[0], block + 1, &control))
        decoder->transparent = control.TransparentColor;
    while (sound && block)
        sound = DGifGetExtensionNext(decoder->gif, &block);
    return sound;
}

static bool find_frame(gif_decoder *decoder)
{
    GifRecordType kind;
    while (DGifGetRecordType(decoder->gif, &kind))
        if (kind != EXTENSION_RECORD_TYPE || !read_extension(decoder))
            return kind == IMAGE_DESC_RECORD_TYPE;
    return false;
}

static bool has_colour(const ColorMapObject *palette)
{
    for (const GifColorType *each = palette->Colors; each < palette->Colors + palette->ColorCount;
         each++)
        if (each->Red != each->Green || each->Red != each->Blue)
            return true;
    return false;
}

static bool read_pass(const gif_decoder *decoder, const ColorMapObject *palette, int top, int step)
{
    whorl_image *image = decoder->image;
    GifPixelType row[WHORL_IMAGE_MAX_SIDE];
    for (int y = top; y < image->height; y += step) {
        if (!DGifGetLine(decoder->gif, row, image->width))
            return false;
        for (int x = 0; x < image->width; x++) {
            if (row[x] >= palette->ColorCount && row[x] != decoder->transparent)
                return false;
            const GifColorType colour = palette->Colors[wh_min(row[x], palette->ColorCount - 1)];
            const uint8_t pixel[] = {colour.Red, colour.Green, colour.Blue,
                                     row[x] == decoder->transparent ? 0 : WH_WHITE};
            wh_image_put(image, (size_t)y * image->width + x, pixel, sizeof pixel);
        }
    }
    return true;
}

static bool read_rows(const gif_decoder *decoder, const ColorMapObject *palette)
{
    if (!decoder->gif->Image.Interlace)
        return read_pass(decoder, palette, 0, 1);
    return read_pass(decoder, palette, 0, 8) && read_pass(decoder, palette, 4, 8) &&
           read_pass(decoder, palette, 2, 4) && read_pass(decoder, palette, 1, 2);
}

static whorl_status decode(gif_decoder *decoder, whorl_input *input, whorl_error *error)
{
    GifFileType *gif = decoder->gif;
    if (!find_frame(decoder) || !DGifGetImageDesc(gif))
        return fail_damaged(decoder, gif->Error, error);
    const ColorMapObject *palette = gif->Image.ColorMap ? gif->Image.ColorMap : gif->SColorMap;
    if (!palette)
        return fail_damaged(decoder, D_GIF_ERR_NO_COLOR_MAP, error);
    WH_TRY(wh_image_new(gif->Image.Width, gif->Image.Height, &decoder->image, error));
    decoder->image->ppi_x = decoder->image->ppi_y = 0;
    WH_TRY(wh_size_limit_check(wh_input_size_limit(input), decoder->image, error));
    if (wh_input_keeps_originals(input))
        WH_TRY(wh_image_keep(decoder->image, has_colour(palette), WHORL_DEPTH_8, error));
    if (!read_rows(decoder, palette))
        return fail_damaged(decoder, gif->Error, error);
    if (find_frame(decoder))
        wh_input_note(input, "only the first frame of the animation is read");
    return WHORL_OK;
}

static whorl_status read_gif(wh_span file, whorl_input *input, whorl_error *error)
{
    gif_decoder decoder = {.in = wh_reader_on(file.data, file.size),
                           .transparent = NO_TRANSPARENT_COLOR};
    int code = 0;
    decoder.gif = DGifOpen(&decoder.in, take_bytes, &code);
    if (!decoder.gif)
        return fail_damaged(&decoder, code, error);
    const whorl_status status = decode(&decoder, input, error);
    DGifCloseFile(decoder.gif, &code);
    return wh_input_add_image(input, decoder.image, status, error);
}

static bool is_gif(wh_span file)
{
    return WH_STARTS_WITH(file, "GIF87a") || WH_STARTS_WITH(file, "GIF89a");
}

const wh_format wh_format_gif = {
    .name = "gif",
    .recognises = is_gif,
    .read = read_gif,
    .embeddable = true,
};
