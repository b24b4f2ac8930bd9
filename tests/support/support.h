/* What every unit test includes. */
#ifndef WH_SUPPORT_SUPPORT_H
#define WH_SUPPORT_SUPPORT_H

/* cmocka.h relies on these four. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <limits.h>

#include "whorl/whorl.h"

#ifdef _WIN32
#include "support/windows/posix.h"
#endif

typedef struct test_path {
    char text[PATH_MAX];
} test_path;

test_path path_join(const char *folder, const char *name);

/* A file of the real data, which lies in $WHORL_DATA or ../shared/data. Without it the calling
 * test is skipped, so ask before allocating anything. */
test_path real_data(const char *name);

/* Set-up and tear-down that give a test an empty folder, whose path is `*state`. */
int make_scratch(void **state);
int remove_scratch(void **state);
#define scratch_test(function)                                                                     \
    cmocka_unit_test_setup_teardown(function, make_scratch, remove_scratch)

/* For seeded trials that the sanitizers slow down most. The plain build runs them all. */
#ifdef __SANITIZE_ADDRESS__
#define fewer_if_sanitized(trials) ((trials) / 5)
#else
#define fewer_if_sanitized(trials) (trials)
#endif

/* Skips the calling test on Windows. */
void needs_posix(const char *what);

#define assert_ok(call) assert_string_equal(whorl_status_code(call), "ok")

#endif
