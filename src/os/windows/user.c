#include "os/windows/system.h"

#include <lmcons.h>

#include "os/user.h"

void wh_login_name(char *name, size_t size)
{
    wchar_t wide[UNLEN + 1];
    if (!GetUserNameW(wide, &(DWORD){UNLEN + 1}) || !wh_narrow(wide, name, size))
        snprintf(name, size, "unknown user");
}
