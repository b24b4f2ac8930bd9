#include <sys/stat.h>
#include <unistd.h>

#include "base/numeric.h"
#include "formats/reading.h"

static void make_tree(const char *root)
{
    const char *const folders[] = {"b", ".git", "empty"};
    const char *const files[] = {"c.d.png", "b/9.png",   "b/10.png",    "a",      "Z.tif",
                                 ".hidden", "THUMBS.DB", "desktop.ini", ".git/x", "\xC3\xA9.png"};
    for (size_t i = 0; i < WH_COUNT(folders); i++)
        assert_int_equal(mkdir(path_join(root, folders[i]).text, 0700), 0);
    for (size_t i = 0; i < WH_COUNT(files); i++)
        assert_ok(wh_file_write(path_join(root, files[i]).text, NULL, 0, WH_FILE_ORDINARY, NULL));
#ifdef _WIN32 /* has no pipes in folders, and only some users may make links */
    assert_ok(wh_file_write(path_join(root, "dangling.png").text, NULL, 0, WH_FILE_ORDINARY, NULL));
#else
    assert_int_equal(mkfifo(path_join(root, "pipe.png").text, 0600), 0);
    assert_int_equal(symlink("..", path_join(root, "b/loop").text), 0);
    assert_int_equal(symlink("nowhere", path_join(root, "dangling.png").text), 0);
#endif
}

static void folders_give_their_own_files_in_byte_order(void **state)
{
    make_tree(*state);
    const char *const expected[] = {"Z", "a", "b/10", "b/9", "c.d", "dangling", "\xC3\xA9"};
    const test_path with_slash = path_join(*state, "");
    const char *const paths[] = {*state, with_slash.text};
    whorl_file_list *list;
    assert_ok(whorl_list_files(paths, 2, &list, NULL));
    assert_int_equal(whorl_file_list_count(list), 2 * WH_COUNT(expected));
    for (size_t i = 0; i < 2 * WH_COUNT(expected); i++)
        assert_string_equal(whorl_file_list_at(list, i)->relative,
                            expected[i % WH_COUNT(expected)]);
    const whorl_file *nested = whorl_file_list_at(list, WH_COUNT(expected) + 2);
    assert_string_equal(nested->path, path_join(*state, "b/10.png").text);
    assert_string_equal(nested->name, "10");
    whorl_file_list_free(list);
}

static void a_missing_file_stays_in_the_list_to_be_reported(void **state)
{
    const test_path path = path_join(*state, ".missing.png");
    whorl_file_list *list;
    assert_ok(whorl_list_files(&(const char *){path.text}, 1, &list, NULL));
    assert_string_equal(whorl_file_list_at(list, 0)->relative, ".missing");
    whorl_input *input;
    whorl_error error;
    assert_int_equal(whorl_read_file(whorl_file_list_at(list, 0)->path, NULL, &input, &error),
                     WHORL_ERR_NOT_FOUND);
    assert_ptr_equal(strstr(error.message, path.text), error.message);
    whorl_file_list_free(list);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(folders_give_their_own_files_in_byte_order),
        scratch_test(a_missing_file_stays_in_the_list_to_be_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
