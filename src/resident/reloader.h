/* Keeps a searcher true to its gallery: by amending it as a rule, and now and then by loading a new
 * edition in the background. One thread at a time. */
#ifndef WH_RESIDENT_RELOADER_H
#define WH_RESIDENT_RELOADER_H

#include "resident/delta.h"
#include "whorl/resident.h"

typedef struct wh_keeper wh_keeper;

whorl_status wh_keeper_open(const char *path, const whorl_resident_options *options,
                            wh_keeper **keeper, whorl_error *error);
void wh_keeper_close(wh_keeper *keeper);

/* The searcher is valid until the next call. After a failure, the next call tries again. */
whorl_status wh_keeper_catch_up(wh_keeper *keeper, const whorl_searcher **searcher,
                                whorl_error *error);

/* After catching up: pins the prints that the searcher has. */
whorl_status wh_keeper_pin(const wh_keeper *keeper, wh_pin *pin, whorl_error *error);

/* For resuming a search; NULL after a failure to load. */
const whorl_searcher *wh_keeper_searcher(const wh_keeper *keeper);

uint64_t wh_keeper_loads(const wh_keeper *keeper);

#endif
