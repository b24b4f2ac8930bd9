#include "os/installation.h"

#include <stdio.h>

#include "base/numeric.h"

bool wh_data_folder(size_t number, char folder[WH_PATH_SIZE])
{
    static const char *const FOLDERS[] = {"/usr/share", "/usr/local/share"};
    return number < WH_COUNT(FOLDERS) && snprintf(folder, WH_PATH_SIZE, "%s", FOLDERS[number]) > 0;
}

const char *wh_remedy(const char *part, const char *on_debian)
{
    (void)part;
    return on_debian;
}
