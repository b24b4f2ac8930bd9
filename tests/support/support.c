#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>

#include "os/port.h"

#ifdef _WIN32
#define SCRATCH_NAME "whorl t\xC3\xA9st \xE6\x8C\x87-XXXXXX" /* in no one code page */
#else
#define SCRATCH_NAME "whorl-test-XXXXXX"
#endif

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
    if (wh_path_check_readable(path.text, NULL) != WHORL_OK) {
        print_message("skipped: %s is absent\n", path.text);
        skip();
    }
    return path;
}

void needs_posix(const char *what)
{
    (void)what;
#ifdef _WIN32
    print_message("skipped: it needs %s\n", what);
    skip();
#endif
}

int make_scratch(void **state)
{
    char folder[WH_PATH_SIZE];
    test_path path = path_join(wh_temporary_folder(folder), SCRATCH_NAME);
    *state = wh_folder_create_unique(path.text) ? wh_string_copy(path.text) : NULL;
    return *state ? 0 : -1;
}

int remove_scratch(void **state)
{
    wh_tree_delete(*state);
    const bool left = wh_name_is_taken(*state);
    free(*state);
    return left ? -1 : 0;
}
