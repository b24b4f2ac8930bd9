#include "os/text/c_locale.h"

#include <locale.h>
#include <stddef.h>

bool wh_c_locale_enter(wh_c_locale *locale)
{
    locale->plain = newlocale(LC_ALL_MASK, "C", NULL);
    locale->callers = locale->plain ? uselocale(locale->plain) : NULL;
    return locale->plain;
}

void wh_c_locale_leave(const wh_c_locale *locale)
{
    uselocale(locale->callers);
    freelocale(locale->plain);
}
