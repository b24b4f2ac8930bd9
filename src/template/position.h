/* Which skin the ANSI/NIST-ITL position codes stand for. */
#ifndef WH_TEMPLATE_POSITION_H
#define WH_TEMPLATE_POSITION_H

#include "whorl/slap.h"
#include "whorl/template.h"

bool wh_is_palm(int position);

/* "right thumb"; NULL for a rare code. */
const char *wh_position_name(int position);

/* False for 0, 18 (unknown friction ridge), 19 (a joint or tip) and the like. */
bool wh_position_narrows(int position);

/* Whether a print filed under `position` may show the skin that left a mark of `source`. */
bool wh_may_show(int position, int source);

#endif
