#include "formats/image/jpeg2000_validate.h"

#include <math.h>

#include "base/numeric.h"
#include "base/reader.h"
#include "formats/decode_limits.h"
#include "formats/resolution.h"

#define CUT_SHORT "the file is cut short"

enum box_type {
    HEADER = 0x6A703268,             /* jp2h */
    PALETTE = 0x70636C72,            /* pclr */
    RESOLUTION = 0x72657320,         /* res */
    CAPTURE_RESOLUTION = 0x72657363, /* resc */
    DISPLAY_RESOLUTION = 0x72657364, /* resd */
    CODESTREAM = 0x6A703263,         /* jp2c */
};

enum marker {
    SIZE = 0xFF51,
    CODING_STYLE = 0xFF52,
    COMPONENT_STYLE = 0xFF53,
    START_OF_TILE = 0xFF90,
    START_OF_DATA = 0xFF93,
    END_OF_CODESTREAM = 0xFFD9,
};

enum {
    MAX_TILES = 16384,
    MAX_CODE_BLOCKS = 1 << 20,
    WHOLE_PRECINCTS = 0xFF,
};

typedef struct header_scan {
    size_t file_size;
    double per_metre_x, per_metre_y;
    uint32_t components, layers;
    uint64_t tiles;
    whorl_image *image;
} header_scan;

/* The content of the next box; after the last, `type` is 0. */
static wh_reader next_box(wh_reader *in, uint32_t *type)
{
    const size_t start = in->position;
    uint64_t length = wh_read_be(in, 4);
    *type = wh_read_be(in, 4);
    if (length == 1) {
        length = (uint64_t)wh_read_be(in, 4) << 32;
        length |= wh_read_be(in, 4);
    }
    const wh_reader content =
        wh_read_part(in, length ? length - (in->position - start) : wh_reader_left(in));
    if (in->overrun)
        *type = 0;
    return content;
}

static double read_ratio(wh_reader *in)
{
    const double numerator = wh_read_be(in, 2);
    const double denominator = wh_read_be(in, 2);
    return denominator ? numerator / denominator : 0;
}

/* That of the capture counts before that meant for display. */
static void read_resolution(header_scan *found, wh_reader boxes)
{
    for (uint32_t type; wh_reader_left(&boxes);) {
        wh_reader box = next_box(&boxes, &type);
        double y = read_ratio(&box);
        double x = read_ratio(&box);
        y *= pow(10, (int8_t)wh_read_be(&box, 1));
        x *= pow(10, (int8_t)wh_read_be(&box, 1));
        const bool wanted =
            type == CAPTURE_RESOLUTION || (type == DISPLAY_RESOLUTION && !found->per_metre_x);
        if (wanted && wh_ppi_believable(x / WH_METRE)) {
            found->per_metre_x = x;
            found->per_metre_y = y;
        }
    }
}

static whorl_status check_components(uint32_t count, whorl_error *error)
{
    if (count <= WH_JPEG2000_MAX_COMPONENTS)
        return WHORL_OK;
    return wh_fail(error, WHORL_ERR_LIMIT, "the image has %u components; the limit is %d", count,
                   WH_JPEG2000_MAX_COMPONENTS);
}

/* The header's boxes are taken as if they stood outside it, where OpenJPEG accepts them too. */
static whorl_status find_codestream(header_scan *found, wh_reader *in, whorl_error *error)
{
    wh_reader header = {0};
    while (wh_reader_left(in)) {
        uint32_t type;
        const bool in_header = wh_reader_left(&header) > 0;
        wh_reader box = next_box(in_header ? &header : in, &type);
        if (type == HEADER && !in_header) {
            header = box;
        } else if (type == RESOLUTION) {
            read_resolution(found, box);
        } else if (type == PALETTE) {
            wh_read_be(&box, 2); /* entries */
            WH_TRY(check_components(wh_read_be(&box, 1), error));
        } else if (type == CODESTREAM && !in_header) {
            *in = box;
            return WHORL_OK;
        }
    }
    return wh_jpeg2000_damaged(CUT_SHORT, error);
}

static whorl_status read_size(header_scan *found, wh_reader body, whorl_error *error)
{
    int64_t end[2];
    int64_t start[2];
    int64_t tile[2];
    int64_t first_tile[2];
    int64_t *const pairs[] = {end, start, tile, first_tile};
    wh_read_be(&body, 2); /* capabilities */
    for (size_t i = 0; i < 2 * WH_COUNT(pairs); i++)
        pairs[i / 2][i % 2] = wh_read_be(&body, 4);
    found->components = wh_read_be(&body, 2);
    if (found->image || body.overrun || !tile[0] || !tile[1] || first_tile[0] > start[0] ||
        first_tile[1] > start[1])
        return wh_jpeg2000_damaged("its size is invalid", error);
    WH_TRY(wh_image_new(end[0] - start[0], end[1] - start[1], &found->image, error));
    WH_TRY(check_components(found->components, error));
    found->tiles = 1;
    for (int axis = 0; axis < 2; axis++)
        found->tiles *= (uint64_t)((end[axis] - first_tile[axis] + tile[axis] - 1) / tile[axis]);
    if (found->tiles > MAX_TILES)
        return wh_fail(error, WHORL_ERR_LIMIT, "the image has more than the limit of %d tiles",
                       MAX_TILES);
    return wh_check_compression_ratio(found->image, found->file_size, error);
}

/* Tiny code blocks or precincts, or countless layers, cost far more than the pixels do. */
static whorl_status check_style(header_scan *found, uint32_t marker, wh_reader body,
                                whorl_error *error)
{
    if (marker == COMPONENT_STYLE)
        wh_read_be(&body, 1);
    const bool has_precincts = wh_read_be(&body, 1) & 1;
    if (marker == CODING_STYLE) /* between the progression and the colour transform */
        found->layers = wh_read_be(&body, 4) >> 8 & UINT16_MAX;
    const int levels = (int)wh_read_be(&body, 1);
    const int block_x = (int)wh_read_be(&body, 1) + 2; /* sizes are powers of two */
    const int block_y = (int)wh_read_be(&body, 1) + 2;
    wh_read_be(&body, 2); /* block style and wavelet */
    double blocks = 0;
    double packets = 0;
    for (int level = levels; level >= 0; level--) {
        const int precinct = has_precincts ? (int)wh_read_be(&body, 1) : WHOLE_PRECINCTS;
        const int x = precinct % 16;
        const int y = precinct / 16;
        const double area = ldexp((double)wh_image_area(found->image), -2 * level);
        blocks += ldexp(area, -wh_min(block_x, x - 1) - wh_min(block_y, y - 1)) * 3 / 4;
        packets += ldexp(area, -x - y) * found->layers;
    }
    if (blocks * found->components > MAX_CODE_BLOCKS)
        return wh_fail(error, WHORL_ERR_LIMIT,
                       "the image has more than the limit of %d code blocks", MAX_CODE_BLOCKS);
    if (fmax(packets, found->layers) > (double)found->file_size)
        return wh_jpeg2000_damaged("it has fewer bytes than packets", error);
    return WHORL_OK;
}

/* Leaves `in` at the next tile-part, or at the marker that must end the codestream. */
static void skip_tile_data(wh_reader *in, size_t tile_start, size_t tile_length)
{
    const size_t end = tile_length ? tile_start + tile_length : in->size - 2;
    wh_read_bytes(in, end - in->position);
}

static whorl_status read_codestream(header_scan *found, wh_reader in, whorl_error *error)
{
    size_t tile_start = 0;
    size_t tile_length = 0;
    uint64_t tile_parts = 0;
    wh_read_be(&in, 2); /* the start marker */
    for (uint32_t marker; (marker = wh_read_be(&in, 2)) != END_OF_CODESTREAM;) {
        if (marker == START_OF_DATA) {
            skip_tile_data(&in, tile_start, tile_length);
            continue;
        }
        const size_t start = in.position - 2;
        wh_reader body = wh_read_part(&in, (size_t)wh_read_be(&in, 2) - 2);
        if (in.overrun)
            return wh_jpeg2000_damaged(CUT_SHORT, error);
        if (marker == SIZE || !found->image) {
            WH_TRY(read_size(found, marker == SIZE ? body : (wh_reader){0}, error));
        } else if (marker == CODING_STYLE || marker == COMPONENT_STYLE) {
            WH_TRY(check_style(found, marker, body, error));
        } else if (marker == START_OF_TILE) {
            wh_read_be(&body, 2); /* its number */
            tile_start = start;
            tile_length = wh_read_be(&body, 4);
            tile_parts++;
        }
    }
    if (!found->image || tile_parts < found->tiles)
        return wh_jpeg2000_damaged("tiles are missing", error);
    wh_state_resolution(found->image, found->per_metre_x, found->per_metre_y, WH_METRE);
    return WHORL_OK;
}

whorl_status wh_jpeg2000_validate(wh_span file, whorl_image **image, whorl_error *error)
{
    header_scan found = {.file_size = file.size};
    wh_reader in = wh_reader_on(file.data, file.size);
    whorl_status status =
        WH_STARTS_WITH(file, WH_JP2_SIGNATURE) ? find_codestream(&found, &in, error) : WHORL_OK;
    if (status == WHORL_OK)
        status = read_codestream(&found, in, error);
    *image = found.image;
    return status;
}
