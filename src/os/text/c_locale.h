/* strtod and printf follow the calling program's locale, which may have decimal commas. These put
 * one thread into the "C" locale for a while. */
#ifndef WH_OS_TEXT_C_LOCALE_H
#define WH_OS_TEXT_C_LOCALE_H

#include <stdbool.h>

typedef struct wh_c_locale {
    void *plain, *callers;
} wh_c_locale;

/* False for lack of memory, and then there is nothing to leave. */
bool wh_c_locale_enter(wh_c_locale *locale);
void wh_c_locale_leave(const wh_c_locale *locale);

#endif
