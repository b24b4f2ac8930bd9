/* Which skin the ANSI/NIST-ITL position codes stand for. */
#ifndef WH_TEMPLATE_POSITION_H
#define WH_TEMPLATE_POSITION_H

#include "whorl/slap.h"
#include "whorl/template.h"

enum {
    WH_LIVE_PLAIN,
    WH_LIVE_ROLLED,
    WH_INKED_PLAIN,
    WH_INKED_ROLLED,
    WH_MAX_IMPRESSION = 99,
};

bool wh_is_palm(int position);

/* The position itself, except that a plain thumb becomes that thumb. */
int wh_finger_of(int position);

/* "right thumb"; NULL for a rare code. */
const char *wh_position_name(int position);

/* False for 0, 18 (unknown friction ridge), 19 (a joint or tip) and the like. */
bool wh_position_narrows(int position);

/* The fingers that an image of this position shows, from its left to its right. */
whorl_positions wh_fingers_in(int position);

/* Whether a print filed under `position` shows some of the skin that `sought` stands for. */
bool wh_shows_skin(int position, int sought);

/* The same for a guess at a mark's source, which admits every palm too: a fragment of palm is hard
 * to place, and is easily taken for a finger. */
bool wh_may_show(int position, int source);

#endif
