/* What only Windows does. The program is its own child too. */
#include "os/windows/system.h"

#include "support/galleries.h"

#include <fcntl.h>
#include <locale.h>
#include <sddl.h>

#include "base/numeric.h"
#include "os/child.h"
#include "os/clock.h"
#include "os/durable.h"
#include "os/installation.h"
#include "os/thread.h"
#include "os/wipe.h"

static void paths_are_taken_apart_at_roots_and_both_separators(void **state)
{
    (void)state;
    static const char *const CASES[][3] = {
        {"C:\\a/b\\c.png", "C:\\", "c.png"},
        {"c:d.png", "c:", "d.png"},
        {"\\a", "\\", "a"},
        {"a\\", "", ""},
        {"\\\\host\\share\\a", "\\\\host\\share\\", "a"},
        {"//host/share", "//host/share", ""},
        {"\\\\?\\C:\\a", "\\\\?\\C:\\", "a"},
        {"\\\\?\\UNC\\host\\share\\a", "\\\\?\\UNC\\host\\share\\", "a"},
    };
    for (size_t i = 0; i < WH_COUNT(CASES); i++) {
        assert_int_equal(wh_root_length(CASES[i][0]), strlen(CASES[i][1]));
        assert_string_equal(wh_file_name(CASES[i][0]), CASES[i][2]);
    }
}

static void every_path_is_given_to_the_system_in_its_long_form(void **state)
{
    (void)state;
    static const char *const CASES[][3] = {
        {"C:/a/./b/../c", "\\\\?\\C:\\a\\c", "C:/a/c"},
        {"//host/share/a", "\\\\?\\UNC\\host\\share\\a", "//host/share/a"},
        {"\\\\?\\C:\\a/b", "\\\\?\\C:\\a\\b", "C:/a/b"},
    };
    char buffer[WH_ABSOLUTE_PATH_SIZE];
    for (size_t i = 0; i < WH_COUNT(CASES); i++) {
        assert_string_equal(wh_path_literal(CASES[i][0], buffer), CASES[i][1]);
        assert_string_equal(wh_path_absolute(CASES[i][0], buffer), CASES[i][2]);
    }
}

static void names_that_windows_reserves_are_mended(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"CON", "_ON"},
        {"aux.tar.gz", "_ux.tar.gz"},
        {"Com1 .png", "_om1 .png"},
        {"a:b?\\", "a_b__"},
        {"end.", "end_"},
        {"console", "console"},
        {"com12", "com12"},
        {"lpt", "lpt"},
    };
    for (size_t i = 0; i < WH_COUNT(CASES); i++) {
        char name[WH_MAX_NAME];
        wh_mend_name(strcpy(name, CASES[i][0]));
        assert_string_equal(name, CASES[i][1]);
        assert_int_equal(wh_is_valid_name(CASES[i][0]), strcmp(name, CASES[i][0]) == 0);
    }
}

static void assert_refused(const char *path, const char *cause)
{
    whorl_error error;
    assert_int_equal(wh_file_write(path, &(wh_span){"new", 3}, 1, WH_FILE_ORDINARY, &error),
                     WHORL_ERR_IO);
    assert_non_null(strstr(error.message, cause));
}

static void no_output_goes_to_a_device_or_a_hidden_stream(void **state)
{
    assert_refused("CON", "reserves that name");
    assert_refused(path_join(*state, "nul").text, "reserves that name");
    assert_refused(path_join(*state, "case 12:3.png").text, "allows no such name");
    write_text_file("NUL", "gone");
}

static void a_file_that_is_in_use_or_read_only_is_kept(void **state)
{
    const test_path path = path_join(*state, "open.csv");
    write_text_file(path.text, "older");
    HANDLE spreadsheet =
        wh_open(path.text, (wh_opening){GENERIC_READ, .denied = FILE_SHARE_DELETE});
    assert_refused(path.text, "Another program has it open");
    wh_close(spreadsheet);

    wh_wide_path wide;
    assert_true(wh_widen_path(path.text, &wide) &&
                SetFileAttributesW(wide.text, FILE_ATTRIBUTE_READONLY));
    assert_refused(path.text, "Permission denied");
    assert_int_equal(wh_regular_size(path.text), strlen("older"));
    assert_ok(wh_folder_erase(*state, "open.csv", NULL));
    assert_false(wh_path_exists(path.text));
}

static void *close_soon(void *file)
{
    wh_sleep(0.1);
    wh_close(file);
    return NULL;
}

static void a_virus_scanner_is_waited_for(void **state)
{
    const test_path path = path_join(*state, "scanned");
    for (int erases = 0; erases < 2; erases++) {
        write_text_file(path.text, "older");
        wh_thread scanner;
        assert_true(wh_thread_start(
            &scanner, close_soon,
            wh_open(path.text, (wh_opening){GENERIC_READ, .denied = FILE_SHARE_DELETE})));
        if (erases)
            assert_ok(wh_folder_erase(*state, "scanned", NULL));
        else
            write_text_file(path.text, "new");
        wh_thread_join(scanner);
        assert_int_equal(wh_regular_size(path.text), erases ? 0 : 3);
    }
}

/* Wine keeps no lists on files, so this is the one that is asked for. */
static void a_private_list_names_the_user_and_inherits_nothing(void **state)
{
    (void)state;
    wh_private_access access;
    char *text;
    assert_true(wh_private_access_init(&access, true));
    assert_true(ConvertSecurityDescriptorToStringSecurityDescriptorA(
        &access.descriptor, SDDL_REVISION_1, DACL_SECURITY_INFORMATION, &text, NULL));
    assert_int_equal(access.list.AceCount, 3);
    assert_ptr_equal(strstr(text, "D:P(A;OICI;FA;;;S-1-5-21-"), text);
    assert_non_null(strstr(text, ")(A;OICI;FA;;;SY)(A;OICI;FA;;;BA)"));
    LocalFree(text);
}

static void what_a_killed_wipe_leaves_is_wiped_by_tidying(void **state)
{
    const test_path path = path_join(*state, "source");
    write_text_file(path.text, "ridges");
    char link[WH_MAX_NAME], content[sizeof "ridges"] = "";
    snprintf(link, sizeof link, ".whorl-wipe-%d.tmp", wh_wipe_prepare(path.text, false));
    assert_int_equal(remove(path.text), 0);
    FILE *blocks = fopen(path_join(*state, link).text, "rb");
    assert_non_null(blocks);
    wh_folder_tidy(*state);
    assert_int_equal(fread(content, 1, sizeof content, blocks), strlen("ridges"));
    assert_memory_equal(content, (char[sizeof content]){0}, sizeof content);
    fclose(blocks);
    assert_false(wh_path_exists(path_join(*state, link).text));
}

static int act_as_child(char **arguments)
{
    _setmode(_fileno(stdout), _O_BINARY);
    if (strcmp(*arguments, "hang") == 0)
        Sleep(INFINITE);
    for (; *arguments; arguments++)
        printf("[%s]\n", *arguments);
    for (int i = 0; i < 20000; i++) /* more than a pipe holds */
        fputs("a long complaint\n", stderr);
    return 3;
}

static void a_child_is_found_on_the_path_and_gets_its_arguments(void **state)
{
    const char *const arguments[] = {"os-windows", "a b",    "",         "say \"hi\"",
                                     "C:\\a b\\",  "\\\\\"", "%PATH% *", NULL};
    wh_writer output = {0};
    wh_child_outcome outcome;
    char folder[WH_PATH_SIZE];
    setenv("PATH", *state, 1);
    assert_int_equal(wh_child_run(arguments, 0, SIZE_MAX, &output, &outcome, NULL),
                     WHORL_ERR_NOT_FOUND);
    assert_true(wh_data_folder(0, folder));
    setenv("PATH", folder, 1);
    assert_ok(wh_child_run(arguments, 0, SIZE_MAX, &output, &outcome, NULL));
    wh_write_bytes(&output, "", 1);
    assert_string_equal(output.data,
                        "[a b]\n[]\n[say \"hi\"]\n[C:\\a b\\]\n[\\\\\"]\n[%PATH% *]\n");
    assert_false(outcome.succeeded);
    assert_memory_equal(outcome.complaint, "a long complaint\na long", 23);
    assert_int_equal(wh_child_run((const char *const[]){"os-windows", "hang", NULL},
                                  wh_steady_seconds() + 0.1, SIZE_MAX, &output, &outcome, NULL),
                     WHORL_ERR_LIMIT);
    wh_writer_discard(&output);
}

static int compare_tens(const void *a, const void *b)
{
    return WH_ORDER(*(const int *)a % 10, *(const int *)b % 10);
}

static void sorting_keeps_equal_items_in_order(void **state)
{
    (void)state;
    int items[100];
    for (int count = 0; count <= (int)WH_COUNT(items); count++) {
        for (int i = 0; i < count; i++)
            items[i] = 7 * i;
        qsort(items, (size_t)count, sizeof *items, compare_tens);
        for (int i = 1; i < count; i++)
            assert_true(compare_tens(&items[i - 1], &items[i]) < 0 ||
                        (items[i - 1] % 10 == items[i] % 10 && items[i - 1] < items[i]));
    }
}

static void text_does_not_follow_the_locale(void **state)
{
    (void)state;
    assert_non_null(setlocale(LC_ALL, "German"));
    char text[8];
    snprintf(text, sizeof text, "%.1f", strtod("2.5", NULL));
    setenv("WHORL_ACTOR", "\xC5\x81ukasz \xE6\x8C\x87", 1);
    assert_string_equal(getenv("WHORL_ACTOR"), "\xC5\x81ukasz \xE6\x8C\x87");
    setlocale(LC_ALL, "C");
    assert_string_equal(text, "2.5");
}

int main(int count, char **arguments)
{
    if (count > 1)
        return act_as_child(arguments + 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_are_taken_apart_at_roots_and_both_separators),
        cmocka_unit_test(every_path_is_given_to_the_system_in_its_long_form),
        cmocka_unit_test(names_that_windows_reserves_are_mended),
        scratch_test(no_output_goes_to_a_device_or_a_hidden_stream),
        scratch_test(a_file_that_is_in_use_or_read_only_is_kept),
        scratch_test(a_virus_scanner_is_waited_for),
        cmocka_unit_test(a_private_list_names_the_user_and_inherits_nothing),
        scratch_test(what_a_killed_wipe_leaves_is_wiped_by_tidying),
        scratch_test(a_child_is_found_on_the_path_and_gets_its_arguments),
        cmocka_unit_test(sorting_keeps_equal_items_in_order),
        cmocka_unit_test(text_does_not_follow_the_locale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
