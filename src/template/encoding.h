/* The stored form of a template; docs/reference/template-format.md gives the layout. */
#ifndef WH_TEMPLATE_ENCODING_H
#define WH_TEMPLATE_ENCODING_H

#include "template/template.h"

size_t wh_template_encoded_size(const whorl_template *features);

/* The most bytes that the arrays of so long an encoding take once decoded. */
size_t wh_template_arrays_bound(size_t encoded_size);

#endif
