#include "support/support.h"

#include <string.h>

#include "base/numeric.h"
#include "os/text/decimal.h"

static bool may_group(const char *text)
{
    return wh_comma_may_group(text, strchr(text, ','));
}

static void a_comma_may_group_only_as_thousands_are_written(void **state)
{
    (void)state;
    const char *const groups[] = {"1,234", "-12,000", "+123,456", "1,234,567", "1,234.5 6"};
    for (size_t i = 0; i < WH_COUNT(groups); i++)
        assert_true(may_group(groups[i]));
    const char *const others[] = {"0,123",    "+0,123",  ",123",    "-,123",  "1,23",
                                  "1234,567", "1.5,234", "1,234e5", "1,2345", "1,"};
    for (size_t i = 0; i < WH_COUNT(others); i++)
        assert_false(may_group(others[i]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_comma_may_group_only_as_thousands_are_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
