#include "template/encoding.h"

#include <string.h>
#include <zlib.h>

#include "base/reader.h"
#include "base/writer.h"

static const char MAGIC[4] = {'W', 'H', 'T', 'P'};

enum {
    PLAIN_VERSION = 1, /* written when there are no sections, so that older readers take it */
    FORMAT_VERSION = 2,
    PPI_STEPS = 1000,
    HEADER_SIZE = 26,
    SOURCE_SIZE = 15, /* the end of the header, from the origin on */
    MINUTIA_SIZE = 6,
    CHECKSUM_SIZE = 4,
    MAX_MAP_SIDE = WH_MAX_COORDINATE / WH_MAP_CELL + 1,
    TYPE_SHIFT = 14, /* the type rides in the spare bits above x */
};

enum {
    SECTION_HEADER_SIZE = 6,
    /* Embeddings from two networks cannot be compared, so new weights need a new type, and the
     * index a new LAYOUT_VERSION. */
    EMBEDDINGS_SECTION = 3,
};

static uint32_t checksum(const uint8_t *data, size_t size)
{
    return (uint32_t)crc32_z(0, data, size);
}

static size_t map_size(const whorl_template *features)
{
    return (size_t)features->map_columns * (size_t)features->map_rows * sizeof(wh_map_cell);
}

static size_t embeddings_size(const whorl_template *features)
{
    return (size_t)features->minutia_count * sizeof(wh_embedding);
}

size_t wh_template_encoded_size(const whorl_template *features)
{
    return HEADER_SIZE + (size_t)features->minutia_count * MINUTIA_SIZE + map_size(features) +
           (features->embeddings ? SECTION_HEADER_SIZE + embeddings_size(features) : 0) +
           CHECKSUM_SIZE;
}

size_t wh_template_arrays_bound(size_t encoded_size)
{
    return encoded_size * sizeof(wh_minutia) / MINUTIA_SIZE;
}

whorl_status whorl_template_encode(const whorl_template *features, whorl_bytes *bytes,
                                   whorl_error *error)
{
    wh_writer out = {0};
    wh_write_bytes(&out, MAGIC, sizeof MAGIC);
    wh_write_be(&out, features->embeddings ? FORMAT_VERSION : PLAIN_VERSION, 1);
    wh_write_be(&out, (uint32_t)features->minutia_count, 2);
    wh_write_be(&out, (uint32_t)features->map_columns, 2);
    wh_write_be(&out, (uint32_t)features->map_rows, 2);
    wh_write_be(&out, features->origin, 1);
    wh_write_be(&out, (uint32_t)features->extractor_version, 2);
    wh_write_be(&out, (uint32_t)features->source_width, 3);
    wh_write_be(&out, (uint32_t)features->source_height, 3);
    wh_write_be(&out, (uint32_t)lround(features->source_ppi_x * PPI_STEPS), 3);
    wh_write_be(&out, (uint32_t)lround(features->source_ppi_y * PPI_STEPS), 3);
    for (int i = 0; i < features->minutia_count; i++) {
        const wh_minutia *minutia = &features->minutiae[i];
        wh_write_be(
            &out, (uint32_t)(minutia->type << TYPE_SHIFT | minutia->x) << 16 | (uint16_t)minutia->y,
            4);
        wh_write_be(&out, (uint32_t)(minutia->angle << 8 | minutia->quality), 2);
    }
    wh_write_bytes(&out, features->map, map_size(features));
    if (features->embeddings) {
        wh_write_be(&out, EMBEDDINGS_SECTION, 2);
        wh_write_be(&out, (uint32_t)embeddings_size(features), 4);
        wh_write_bytes(&out, features->embeddings, embeddings_size(features));
    }
    wh_write_be(&out, checksum(out.data, out.size), CHECKSUM_SIZE);
    return wh_writer_finish(&out, bytes, error);
}

static bool decode_ppi(wh_reader *in, double *ppi)
{
    *ppi = (double)wh_read_be(in, 3) / PPI_STEPS;
    return *ppi >= WHORL_MIN_PPI && *ppi <= WHORL_MAX_PPI;
}

static bool decode_minutia(wh_reader *in, wh_minutia *minutia)
{
    const uint32_t type_and_x = wh_read_be(in, 2);
    const uint32_t y = wh_read_be(in, 2);
    minutia->type = (uint8_t)(type_and_x >> TYPE_SHIFT);
    minutia->x = (int16_t)(type_and_x & WH_MAX_COORDINATE);
    minutia->y = (int16_t)(y & WH_MAX_COORDINATE);
    minutia->angle = (uint8_t)wh_read_be(in, 1);
    minutia->quality = (uint8_t)wh_read_be(in, 1);
    return minutia->type <= WHORL_MINUTIA_BIFURCATION && y <= WH_MAX_COORDINATE &&
           minutia->quality <= WH_MAX_QUALITY;
}

bool wh_template_decode_minutiae(const wh_template_parts *parts, wh_minutia *minutiae)
{
    wh_reader in = wh_reader_on(parts->minutiae, parts->minutia_count * MINUTIA_SIZE);
    for (size_t i = 0; i < parts->minutia_count; i++)
        if (!decode_minutia(&in, &minutiae[i]))
            return false;
    return true;
}

static bool decode_source(const wh_template_parts *parts, whorl_template *features)
{
    wh_reader in = wh_reader_on(parts->source, SOURCE_SIZE);
    const uint32_t origin = wh_read_be(&in, 1);
    if (origin > WHORL_ORIGIN_SYNTHETIC)
        return false;
    features->origin = (whorl_origin)origin;
    features->extractor_version = (int)wh_read_be(&in, 2);
    features->source_width = (int)wh_read_be(&in, 3);
    features->source_height = (int)wh_read_be(&in, 3);
    return decode_ppi(&in, &features->source_ppi_x) && decode_ppi(&in, &features->source_ppi_y);
}

static whorl_status fail_damaged(whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_DAMAGED, "the template is cut short or damaged");
}

/* Those of an unknown type are passed over. */
static bool find_sections(wh_reader *in, wh_template_parts *parts)
{
    while (wh_reader_left(in)) {
        const uint32_t type = wh_read_be(in, 2);
        const size_t size = wh_read_be(in, 4);
        const uint8_t *content = wh_read_bytes(in, size);
        if (type != EMBEDDINGS_SECTION)
            continue;
        if (!parts->map_columns || !parts->map_rows ||
            size != parts->minutia_count * sizeof(wh_embedding))
            return false;
        parts->embeddings = content;
    }
    return !in->overrun;
}

whorl_status wh_template_find_parts(const void *data, size_t size, wh_template_parts *parts,
                                    whorl_error *error)
{
    wh_reader in = wh_reader_on(data, size - wh_min_size(CHECKSUM_SIZE, size));
    wh_read_bytes(&in, sizeof MAGIC);
    const uint32_t version = wh_read_be(&in, 1);
    *parts = (wh_template_parts){0};
    if (version > FORMAT_VERSION)
        return wh_fail(error, WHORL_ERR_VERSION,
                       "the template has format %u, and this Whorl reads up to %d; upgrade it",
                       version, FORMAT_VERSION);
    parts->minutia_count = wh_read_be(&in, 2);
    parts->map_columns = (int)wh_read_be(&in, 2);
    parts->map_rows = (int)wh_read_be(&in, 2);
    if (in.overrun || version == 0 || parts->map_columns > MAX_MAP_SIDE ||
        parts->map_rows > MAX_MAP_SIDE)
        return fail_damaged(error);
    WH_TRY(wh_check_minutia_count(parts->minutia_count, error));
    parts->source = wh_read_bytes(&in, SOURCE_SIZE);
    parts->minutiae = wh_read_bytes(&in, parts->minutia_count * MINUTIA_SIZE);
    parts->map = wh_read_bytes(&in, (size_t)parts->map_columns * (size_t)parts->map_rows *
                                        sizeof(wh_map_cell));
    const bool sound =
        (version > PLAIN_VERSION || !wh_reader_left(&in)) && find_sections(&in, parts);
    return sound ? WHORL_OK : fail_damaged(error);
}

static whorl_status decode_parts(const wh_template_parts *parts, whorl_template *features,
                                 whorl_error *error)
{
    if (!decode_source(parts, features) || !wh_template_decode_minutiae(parts, features->minutiae))
        return fail_damaged(error);
    if (features->map)
        memcpy(features->map, parts->map, map_size(features));
    if (parts->embeddings) {
        WH_TRY(wh_template_allocate_embeddings(features, error));
        memcpy(features->embeddings, parts->embeddings, embeddings_size(features));
    }
    return WHORL_OK;
}

whorl_status whorl_template_decode(const void *data, size_t size, whorl_template **result,
                                   whorl_error *error)
{
    *result = NULL;
    if (size < sizeof MAGIC || memcmp(data, MAGIC, sizeof MAGIC) != 0)
        return wh_fail(error, WHORL_ERR_FORMAT, "not a Whorl template");
    wh_reader end = wh_reader_on((const uint8_t *)data + size - CHECKSUM_SIZE, CHECKSUM_SIZE);
    if (wh_read_be(&end, CHECKSUM_SIZE) != checksum(data, size - CHECKSUM_SIZE))
        return fail_damaged(error);

    wh_template_parts parts;
    whorl_template *features;
    WH_TRY(wh_template_find_parts(data, size, &parts, error));
    WH_TRY(
        wh_template_new(parts.minutia_count, parts.map_columns, parts.map_rows, &features, error));
    const whorl_status status = decode_parts(&parts, features, error);
    if (status == WHORL_OK)
        *result = features;
    else
        whorl_template_free(features);
    return status;
}
