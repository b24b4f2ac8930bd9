#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "os/cache.h"
#include "os/folder.h"
#include "support/support.h"

static const wh_span KEY = {"driver 1", 8}, OTHER_KEY = {"driver 2", 8}, RESULT = {"program", 7};

static bool holds(wh_span key)
{
    whorl_bytes found;
    if (!wh_cache_load(key, &found))
        return false;
    assert_int_equal(found.size, RESULT.size);
    assert_memory_equal(found.data, RESULT.data, RESULT.size);
    whorl_bytes_free(&found);
    return true;
}

static whorl_status join_name(void *path, const char *name, whorl_error *error)
{
    (void)error;
    if (name[0] != '.')
        *(test_path *)path = path_join(((test_path *)path)->text, name);
    return WHORL_OK;
}

static test_path store_entry(const char *scratch)
{
    setenv("XDG_CACHE_HOME", scratch, 1);
    wh_cache_store(KEY, RESULT);
    const test_path folder = path_join(scratch, "whorl");
    test_path entry = folder;
    assert_ok(wh_folder_list(folder.text, join_name, &entry, NULL));
    assert_true(holds(KEY));
    return entry;
}

static void an_entry_is_private_and_answers_only_its_key(void **state)
{
    const test_path entry = store_entry(*state), folder = path_join(*state, "whorl");
    assert_false(holds(OTHER_KEY));
    const char *paths[] = {entry.text, folder.text};
    for (size_t i = 0; i < 2; i++) {
        struct stat found;
        assert_int_equal(stat(paths[i], &found), 0);
        assert_int_equal(found.st_mode & (S_IRWXG | S_IRWXO), 0);
        assert_int_equal(chmod(paths[i], found.st_mode | S_IWOTH), 0);
        assert_false(holds(KEY));
        assert_int_equal(chmod(paths[i], found.st_mode), 0);
    }
}

static void any_damage_is_a_miss(void **state)
{
    const test_path entry = store_entry(*state);
    whorl_bytes whole;
    assert_ok(wh_file_read(entry.text, SIZE_MAX / 2, &whole, NULL));
    for (size_t i = 0; i < whole.size; i++) {
        assert_ok(wh_file_write(entry.text, &(wh_span){whole.data, i}, 1, WH_FILE_PRIVATE, NULL));
        assert_false(holds(KEY));
        whole.data[i] ^= 1;
        assert_ok(wh_file_write(entry.text, &(wh_span){whole.data, whole.size}, 1, WH_FILE_PRIVATE,
                                NULL));
        assert_false(holds(KEY));
        whole.data[i] ^= 1;
    }
    whorl_bytes_free(&whole);
    store_entry(*state);
}

static void the_home_folder_serves_unless_another_is_named(void **state)
{
    setenv("HOME", *state, 1);
    setenv("XDG_CACHE_HOME", "", 1);
    wh_cache_store(KEY, RESULT);
    assert_true(holds(KEY) && wh_path_exists(path_join(*state, ".cache/whorl").text));

    setenv("XDG_CACHE_HOME", path_join(*state, "no/such/folder").text, 1);
    wh_cache_store(KEY, RESULT);
    assert_false(holds(KEY));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(an_entry_is_private_and_answers_only_its_key),
        scratch_test(any_damage_is_a_miss),
        scratch_test(the_home_folder_serves_unless_another_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
