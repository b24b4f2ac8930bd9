/* Who is running the program. */
#ifndef WH_OS_USER_H
#define WH_OS_USER_H

#include <stddef.h>

/* The account's name or, if it has none, "uid N". */
void wh_login_name(char *name, size_t size);

#endif
