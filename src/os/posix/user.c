#include "os/user.h"

#include <pwd.h>
#include <stdio.h>
#include <unistd.h>

enum {
    ACCOUNT_BYTES = 16384
};

void wh_login_name(char *name, size_t size)
{
    char buffer[ACCOUNT_BYTES];
    struct passwd account, *found = NULL;
    if (getpwuid_r(getuid(), &account, buffer, sizeof buffer, &found) == 0 && found)
        snprintf(name, size, "%s", found->pw_name);
    else
        snprintf(name, size, "uid %lu", (unsigned long)getuid());
}
