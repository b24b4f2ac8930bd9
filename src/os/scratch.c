#include "os/scratch.h"

#include "os/port.h"

whorl_status wh_scratch_create(wh_scratch *scratch, whorl_error *error)
{
    char buffer[WH_PATH_SIZE];
    const char *parent = wh_temporary_folder(buffer);
    /* A relative name could be taken for a flag. */
    snprintf(scratch->path, sizeof scratch->path, "%s%s/whorl-XXXXXX",
             wh_root_length(parent) ? "" : "./", parent);
    return wh_folder_create_unique(scratch->path) ? WHORL_OK
                                                  : wh_fail_system(error, parent, "write");
}

void wh_scratch_delete(const wh_scratch *scratch)
{
    wh_tree_delete(scratch->path);
}
