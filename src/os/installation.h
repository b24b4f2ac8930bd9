/* Where this system keeps what Whorl uses, and how its user gets more. */
#ifndef WH_OS_INSTALLATION_H
#define WH_OS_INSTALLATION_H

#include "os/path.h"

/* The folders of programs' data, from number 0 on. False past the last. */
bool wh_data_folder(size_t number, char folder[WH_PATH_SIZE]);

/* How to get a part that whorl doctor does not find. `on_debian` may be NULL, for no remedy. */
const char *wh_remedy(const char *part, const char *on_debian);

#endif
