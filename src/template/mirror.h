/* Reversing a template left to right. */
#ifndef WH_TEMPLATE_MIRROR_H
#define WH_TEMPLATE_MIRROR_H

#include "template/template.h"

/* The minutiae keep their numbers. Embeddings must then be made anew. */
void wh_template_mirror(whorl_template *features);

#endif
