/* There is nothing to do: c_library.c keeps every thread's numbers in the "C" locale. */
#include "os/text/c_locale.h"

bool wh_c_locale_enter(wh_c_locale *locale)
{
    *locale = (wh_c_locale){0};
    return true;
}

void wh_c_locale_leave(const wh_c_locale *locale)
{
    (void)locale;
}
