/* The stored form of a template; docs/reference/template-format.md gives the layout. */
#ifndef WH_TEMPLATE_ENCODING_H
#define WH_TEMPLATE_ENCODING_H

#include "template/template.h"

size_t wh_template_encoded_size(const whorl_template *features);

/* The most bytes that the arrays of so long an encoding take once decoded. */
size_t wh_template_arrays_bound(size_t encoded_size);

/* Where the parts of an encoding lie. */
typedef struct wh_template_parts {
    size_t minutia_count;
    int map_columns, map_rows;
    const uint8_t *source, *minutiae, *map;
    const uint8_t *embeddings; /* NULL if there are none */
} wh_template_parts;

/* These two decode without copying the rest, or reading the checksum. */
whorl_status wh_template_find_parts(const void *data, size_t size, wh_template_parts *parts,
                                    whorl_error *error);
bool wh_template_decode_minutiae(const wh_template_parts *parts, wh_minutia *minutiae);

#endif
