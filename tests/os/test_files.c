/* What the rest of the code relies on from every system. */
#include "support/galleries.h"

#include "base/numeric.h"
#include "os/durable.h"
#include "os/port.h"
#include "os/text/charset.h"

static void assert_holds(const char *path, const char *text)
{
    whorl_bytes bytes;
    assert_ok(wh_file_read(path, SIZE_MAX, &bytes, NULL));
    assert_int_equal(bytes.size, strlen(text));
    assert_memory_equal(bytes.data, text, bytes.size);
    whorl_bytes_free(&bytes);
}

static void assert_vacant(const char *folder)
{
    wh_folder_state state;
    assert_ok(wh_folder_examine(folder, &state, NULL));
    assert_int_equal(state, WH_FOLDER_VACANT);
}

static void a_mapped_file_can_be_replaced_and_erased(void **state)
{
    const test_path path = path_join(*state, "part");
    wh_mapping first, second;
    write_text_file(path.text, "first");
    assert_ok(wh_file_map(path.text, &first, NULL));
    write_text_file(path.text, "second");
    assert_holds(path.text, "second");
    assert_ok(wh_file_map(path.text, &second, NULL));
    assert_ok(wh_folder_erase(*state, "part", NULL));
    assert_false(wh_path_exists(path.text));
    assert_memory_equal(first.data, "first", first.size);
    assert_memory_equal(second.data, "second", second.size);
    wh_file_unmap(&first);
    wh_file_unmap(&second);
    assert_vacant(*state);
}

static void paths_may_be_long_and_in_any_script(void **state)
{
    test_path path = path_join(*state, "");
    while (strlen(path.text) < 1000) {
        path = path_join(
            path.text,
            "empreintes rel\xC3\xA9v\xC3\xA9\x65s \xE6\x8C\x87\xE7\xB4\x8B \xF0\x9F\x96\x90");
        assert_ok(wh_folder_create_private(path.text, NULL));
    }
    path = path_join(path.text, "line\xC3\xA9");
    write_text_file(path.text, "a\nb\r\n\x1A!");
    assert_holds(path.text, "a\nb\r\n\x1A!");
    char real[WH_PATH_SIZE];
    assert_true(wh_path_resolve(path.text, real));
    assert_string_equal(wh_file_name(real), "line\xC3\xA9");
    assert_int_equal(wh_file_identify(real).number, wh_file_identify(path.text).number);
}

static void a_folders_lock_shows_until_the_last_holder_lets_go(void **state)
{
    const test_path file = path_join(*state, "a"), other = path_join(*state, "b");
    const int locks[] = {wh_folder_lock(file.text), wh_folder_lock(other.text)};
    for (size_t i = 0; i < WH_COUNT(locks); i++) {
        assert_true(wh_folder_is_locked(file.text));
        wh_folder_unlock(locks[i]);
    }
    assert_false(wh_folder_is_locked(file.text));
}

static void only_an_abandoned_staging_folder_is_cleared(void **state)
{
    const test_path left = path_join(*state, "old.unfinished-abcdef");
    assert_ok(wh_folder_create_private(left.text, NULL));
    assert_ok(wh_folder_create_private(path_join(left.text, "copy").text, NULL));
    write_text_file(path_join(left.text, "copy/half").text, "half");
    write_text_file(path_join(left.text, ".whorl-lock").text, "");

    wh_staging first, second;
    assert_ok(wh_staging_begin(path_join(*state, "first").text, "none", &first, NULL));
    assert_false(wh_path_exists(left.text));
    write_text_file(path_join(first.path, "file").text, "whole");
    assert_ok(wh_staging_begin(path_join(*state, "second").text, "none", &second, NULL));
    assert_int_equal(wh_staging_end(&second, WHORL_ERR_IO, NULL), WHORL_ERR_IO);
    assert_ok(wh_staging_end(&first, WHORL_OK, NULL));
    assert_holds(path_join(*state, "first/file").text, "whole");
    wh_tree_delete(path_join(*state, "first").text);
    assert_vacant(*state);
}

static void text_is_converted_as_far_as_it_is_valid(void **state)
{
    (void)state;
#define BYTES(text)                                                                                \
    {                                                                                              \
        text, sizeof(text) - 1                                                                     \
    }
    static const struct {
        const char *encoding;
        wh_span text;
        const char *expected;
        whorl_status status;
    } CASES[] = {
        {"Windows-1252", BYTES("\x80\xE9\r\n"), "\xE2\x82\xAC\xC3\xA9\r\n", WHORL_OK},
        {"cp1252", BYTES("a\n\x81"), "a\n", WHORL_ERR_FORMAT},
        {"ISO-8859-2", BYTES("\xA3"), "\xC5\x81", WHORL_OK},
        {"latin1", BYTES("\xFF"), "\xC3\xBF", WHORL_OK},
        {"Shift_JIS", BYTES("\x8E\x77"), "\xE6\x8C\x87", WHORL_OK},
        {"UTF-8", BYTES("\xC3\xA9\xC3"), "\xC3\xA9", WHORL_ERR_FORMAT},
        {"ASCII", BYTES("a\xC3\xA9"), "a", WHORL_ERR_FORMAT},
        {"UTF-16LE", BYTES("\x3D\xD8\x90\xDD"), "\xF0\x9F\x96\x90", WHORL_OK},
        {"UTF-16BE", BYTES("\0a\xD8\x3D\0b"), "a", WHORL_ERR_FORMAT},
        {"UTF-16", BYTES("\xFE\xFF\0a\0"), "a", WHORL_ERR_FORMAT},
        {"UTF-32BE", BYTES("\0\0\0a\0\x11\0\0"), "a", WHORL_ERR_FORMAT},
        {"cp1", BYTES("a"), "", WHORL_ERR_ARGUMENT},
    };
    for (size_t i = 0; i < WH_COUNT(CASES); i++) {
        wh_writer out = {0};
        assert_int_equal(wh_write_utf8(&out, CASES[i].text, CASES[i].encoding, NULL),
                         CASES[i].status);
        wh_write_bytes(&out, "", 1);
        assert_string_equal(out.data, CASES[i].expected);
        wh_writer_discard(&out);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_mapped_file_can_be_replaced_and_erased),
        scratch_test(paths_may_be_long_and_in_any_script),
        scratch_test(a_folders_lock_shows_until_the_last_holder_lets_go),
        scratch_test(only_an_abandoned_staging_folder_is_cleared),
        cmocka_unit_test(text_is_converted_as_far_as_it_is_valid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
