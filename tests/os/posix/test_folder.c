#include <fcntl.h>
#include <unistd.h>

#include "os/folder.h"
#include "support/support.h"

/* Puts something that cannot be listed in the place of the folder's descriptor. */
static whorl_status break_listing(void *descriptor, const char *name, whorl_error *error)
{
    (void)name, (void)error;
    const int other = open("/dev/null", O_RDONLY);
    assert_true(dup2(other, *(int *)descriptor) >= 0);
    close(other);
    return WHORL_OK;
}

static void a_listing_that_breaks_off_is_a_failure(void **state)
{
    int next = open("/dev/null", O_RDONLY); /* the lowest that is free, which the folder will get */
    close(next);
    assert_int_not_equal(wh_folder_list(*state, break_listing, &next, NULL), WHORL_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_test(a_listing_that_breaks_off_is_a_failure)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
