/* What a template would have been if its file had been read otherwise. The minutiae keep their
 * numbers, so pairs found with a variant hold for the template itself. */
#ifndef WH_TEMPLATE_VARIANTS_H
#define WH_TEMPLATE_VARIANTS_H

#include "template/template.h"

/* A copy with every length multiplied, and no embeddings. */
whorl_status wh_template_scaled(const whorl_template *features, double factor,
                                whorl_template **result, whorl_error *error);

/* For a template of minutiae alone. */
void wh_template_reread(whorl_template *features, whorl_other_reading reading);

#endif
