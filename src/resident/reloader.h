/* Keeps a searcher true to its gallery: by updating it as a rule, and now and then by loading a new
 * snapshot in the background. One thread at a time. */
#ifndef WH_RESIDENT_RELOADER_H
#define WH_RESIDENT_RELOADER_H

#include "resident/delta.h"
#include "whorl/resident.h"

typedef struct wh_reloader wh_reloader;

whorl_status wh_reloader_open(const char *path, const whorl_resident_options *options,
                              wh_reloader **reloader, whorl_error *error);
void wh_reloader_close(wh_reloader *reloader);

/* The searcher is valid until the next call. After a failure, the next call tries again. */
whorl_status wh_reloader_catch_up(wh_reloader *reloader, const whorl_searcher **searcher,
                                  whorl_error *error);

/* After catching up: pins the prints that the searcher has. */
whorl_status wh_reloader_pin(const wh_reloader *reloader, wh_pin *pin, whorl_error *error);

/* For resuming a search; NULL after a failure to load. */
const whorl_searcher *wh_reloader_searcher(const wh_reloader *reloader);

uint64_t wh_reloader_loads(const wh_reloader *reloader);

#endif
