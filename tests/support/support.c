#include "support/support.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    OPEN_FOLDERS = 16
};

test_path path_join(const char *folder, const char *name)
{
    test_path path;
    assert_true(snprintf(path.text, sizeof path.text, "%s/%s", folder, name) < PATH_MAX);
    return path;
}

test_path real_data(const char *name)
{
    const char *folder = getenv("WHORL_DATA");
    const test_path path = path_join(folder ? folder : DEFAULT_DATA, name);
    if (access(path.text, R_OK) != 0) {
        print_message("skipped: %s is absent\n", path.text);
        skip();
    }
    return path;
}

int make_scratch(void **state)
{
    const char *folder = getenv("TMPDIR");
    test_path path = path_join(folder ? folder : "/tmp", "whorl-test-XXXXXX");
    *state = mkdtemp(path.text) ? strdup(path.text) : NULL;
    return *state ? 0 : -1;
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *walk)
{
    (void)about, (void)kind, (void)walk;
    return remove(path);
}

int remove_scratch(void **state)
{
    const int result = nftw(*state, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return result;
}
