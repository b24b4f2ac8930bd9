#include "os/scratch.h"

#include <stdlib.h>

#include "os/file.h"

whorl_status wh_scratch_create(wh_scratch *scratch, whorl_error *error)
{
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : "/tmp";
    /* A relative name could be taken for a flag. */
    snprintf(scratch->path, sizeof scratch->path, "%s%s/whorl-XXXXXX", *parent == '/' ? "" : "./",
             parent);
    return mkdtemp(scratch->path) ? WHORL_OK : wh_fail_system(error, parent, "write");
}

static whorl_status delete_file(void *folder, const char *name, whorl_error *error)
{
    (void)error;
    char path[WH_PATH_SIZE];
    snprintf(path, sizeof path, "%s/%s", (const char *)folder, name);
    remove(path);
    return WHORL_OK;
}

void wh_scratch_delete(const wh_scratch *scratch)
{
    wh_folder_list(scratch->path, delete_file, (void *)scratch->path, NULL);
    remove(scratch->path);
}
