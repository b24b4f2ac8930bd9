#include "support/support.h"

#include "base/chars.h"

static void only_ascii_letters_have_case(void **state)
{
    (void)state;
    assert_true(wh_same_caseless("Thumbs.DB", "thumbs.db"));
    assert_true(wh_same_caseless("AZ", "az"));
    assert_false(wh_same_caseless("@[", "`{"));
    assert_false(wh_same_caseless("\xC9", "\xE9"));
    assert_false(wh_same_caseless("png", "pngs"));
    assert_false(wh_same_caseless("pngs", "png"));
}

static void a_length_bounds_the_reading(void **state)
{
    (void)state;
    const char unended[3] = {'N', 'a', 'N'};
    assert_true(wh_same_start_caseless(unended, "nano", sizeof unended));
    assert_false(wh_same_start_caseless(unended, "na", sizeof unended));
    assert_int_equal(wh_length_within(unended, sizeof unended), 3);
    assert_int_equal(wh_length_within("a\0b", 3), 1);
}

static void words_are_never_empty(void **state)
{
    (void)state;
    char text[] = "_index,_(left)";
    char *rest = text;
    assert_string_equal(wh_string_word(&rest, "_,()"), "index");
    assert_string_equal(wh_string_word(&rest, "_,()"), "left");
    assert_null(wh_string_word(&rest, "_,()"));
    assert_null(wh_string_word(&rest, "_,()"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_ascii_letters_have_case),
        cmocka_unit_test(a_length_bounds_the_reading),
        cmocka_unit_test(words_are_never_empty),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
