/* Which skin the ANSI/NIST-ITL position codes stand for. */
#ifndef WH_TEMPLATE_POSITION_H
#define WH_TEMPLATE_POSITION_H

#include "whorl/slap.h"
#include "whorl/template.h"

enum {
    WH_MAX_IMPRESSION = 99
};

bool wh_is_palm(int position);

/* The position itself, except that a plain thumb becomes that thumb. */
int wh_finger_of(int position);

/* "right thumb"; NULL for a rare code. */
const char *wh_position_name(int position);

/* False for 0, 18 (unknown friction ridge), 19 (a joint or tip) and the like. */
bool wh_position_narrows(int position);

/* Whether a print filed under `position` may show the skin that left a mark of `source`. */
bool wh_may_show(int position, int source);

#endif
