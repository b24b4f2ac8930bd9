#include "support/galleries.h"

#include <sqlite3.h>
#include <string.h>

static int version = SQLITE_VERSION_NUMBER;

/* It takes the place of the shared library's. */
int sqlite3_libversion_number(void)
{
    return version;
}

static void an_old_sqlite_is_named_and_the_gallery_not_blamed(void **state)
{
    whorl_gallery_close(scratch_gallery(*state));
    version = 3034001;
    whorl_gallery *gallery;
    whorl_error error;
    assert_int_equal(
        whorl_gallery_open(path_join(*state, "gallery").text, WHORL_GALLERY_READ, &gallery, &error),
        WHORL_ERR_IO);
    assert_non_null(strstr(error.message, "needs SQLite 3.37 or later"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(an_old_sqlite_is_named_and_the_gallery_not_blamed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
