/* Waiting for locks, on a simulated clock; the journal; and a SQLite that is too old. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "gallery/gallery.h"
#include "os/folder.h"
#include "support/galleries.h"

/* In microseconds, and past a writer's patience. Wine is slow to refuse a lock. */
enum {
#ifdef _WIN32
    LONG_HOLD = 65 * 1000 * 1000
#else
    LONG_HOLD = 600 * 1000 * 1000
#endif
};

static int sqlite_version = SQLITE_VERSION_NUMBER;
static wh_database *holder;
static int64_t slept;

/* It takes the place of the shared library's. */
int sqlite3_libversion_number(void)
{
    return sqlite_version;
}

static int pretend_to_sleep(sqlite3_vfs *system, int microseconds)
{
    (void)system;
    slept += microseconds;
    if (slept >= LONG_HOLD) {
        wh_database_close(holder);
        holder = NULL;
    }
    return microseconds;
}

static whorl_status remove_while_held(whorl_gallery *gallery, whorl_error *error)
{
    sqlite3_vfs *system = sqlite3_vfs_find(NULL);
    const sqlite3_vfs real = *system;
    system->xSleep = pretend_to_sleep;
    slept = 0;
    const whorl_status status =
        whorl_gallery_remove(gallery, "p00000", WHORL_ALL_RECORDS, &(whorl_removal){0}, error);
    system->xSleep = real.xSleep;
    wh_database_close(holder);
    whorl_gallery_close(gallery);
    return status;
}

static void a_writer_outlasts_a_backup_or_a_check(void **state)
{
    whorl_gallery *gallery = scratch_gallery(*state);
    add_crowd(gallery, 0, 1);
    holder = wh_database_hold_writers(gallery->database);
    assert_ok(remove_while_held(gallery, NULL));
    assert_true(slept >= LONG_HOLD);
}

static void a_writer_gives_up_on_any_other_lock(void **state)
{
    whorl_gallery *gallery = scratch_gallery(*state);
    add_crowd(gallery, 0, 1);
    assert_ok(
        wh_database_open(wh_gallery_path(gallery, WH_DATABASE_FILE).text, true, &holder, NULL));
    wh_database_begin_write(holder);
    whorl_error error;
    assert_int_equal(remove_while_held(gallery, &error), WHORL_ERR_IO);
    assert_non_null(strstr(error.message, "locked for 60 seconds"));
    assert_int_equal(slept / 1000000, 60);
}

static size_t count_nonzero(const char *path)
{
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    size_t count = 0;
    for (int byte; (byte = getc(file)) != EOF;)
        count += byte != 0;
    fclose(file);
    return count;
}

/* A second name shows what its blocks hold after it is deleted. */
static void the_journal_is_overwritten_after_a_commit_or_a_rollback(void **state)
{
    whorl_gallery *gallery = scratch_gallery(*state);
    add_crowd(gallery, 0, 100);
    const whorl_status endings[] = {WHORL_ERR_CANCELLED, WHORL_OK};
    for (size_t i = 0; i < WH_COUNT(endings); i++) {
        wh_database_begin_write(gallery->database);
        wh_run_script(gallery->database, "DELETE FROM people");
        const test_path journal = path_join(*state, "journal");
        assert_int_equal(
            link(wh_gallery_path(gallery, WH_DATABASE_FILE "-journal").text, journal.text), 0);
        assert_true(count_nonzero(journal.text) > 1000);
        assert_int_equal(wh_database_end(gallery->database, endings[i], NULL), endings[i]);
        assert_int_equal(count_nonzero(journal.text), 0);
        assert_int_equal(remove(journal.text), 0);
        assert_int_equal(gallery_info(gallery).people, endings[i] == WHORL_OK ? 0 : 100);
    }
    whorl_gallery_close(gallery);
}

static void an_old_sqlite_is_named_and_nothing_is_made(void **state)
{
    whorl_gallery *gallery = scratch_gallery(*state);
    whorl_gallery_close(gallery);
    sqlite_version = 3036000;
    const test_path paths[] = {path_join(*state, "gallery"), path_join(*state, "new")};
    for (size_t i = 0; i < WH_COUNT(paths); i++) {
        whorl_error error;
        assert_int_equal(whorl_gallery_open(paths[i].text, WHORL_GALLERY_CREATE, &gallery, &error),
                         WHORL_ERR_IO);
        assert_non_null(strstr(error.message, "needs SQLite 3.37"));
    }
    assert_false(wh_path_exists(paths[1].text));
    sqlite_version = SQLITE_VERSION_NUMBER;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_writer_outlasts_a_backup_or_a_check),
        scratch_test(a_writer_gives_up_on_any_other_lock),
        scratch_test(the_journal_is_overwritten_after_a_commit_or_a_rollback),
        scratch_test(an_old_sqlite_is_named_and_nothing_is_made),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
