/* The stored form of a template; docs/template-format.md gives the layout. */
#ifndef WH_TEMPLATE_ENCODING_H
#define WH_TEMPLATE_ENCODING_H

#include "template/template.h"

size_t wh_template_encoded_size(const whorl_template *features);

#endif
