#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "gallery/index/part.h"
#include "os/file.h"
#include "os/port.h"
#include "support/galleries.h"

/* How many parts an update had to build. */
static bool note_total(void *total, uint64_t done, uint64_t count)
{
    (void)done;
    *(uint64_t *)total = count / WH_PART_PRINTS;
    return true;
}

static void assert_indexes(whorl_gallery *gallery, size_t prints, uint64_t parts_built)
{
    uint64_t total = 0;
    whorl_index *index;
    assert_ok(whorl_gallery_index(gallery, 2, &(whorl_progress){note_total, &total}, &index, NULL));
    assert_int_equal(whorl_index_count(index), prints);
    assert_int_equal(total, parts_built);
    whorl_index_free(index);
}

static whorl_bytes read_part(const char *folder, const char *name)
{
    whorl_bytes bytes;
    assert_ok(wh_file_read(path_join(folder, name).text, SIZE_MAX, &bytes, NULL));
    return bytes;
}

static void only_the_parts_that_changed_are_built(void **state)
{
    whorl_gallery *gallery = scratch_gallery(*state);
    assert_indexes(gallery, 0, 0);
    add_crowd(gallery, 0, 4200);
    assert_int_equal(gallery_info(gallery).index_state, WHORL_INDEX_MISSING);
    assert_indexes(gallery, 4200, 2);
    assert_indexes(gallery, 4200, 0);

    add_crowd(gallery, 4200, 2);
    assert_int_equal(gallery_info(gallery).index_state, WHORL_INDEX_BEHIND);
    assert_indexes(gallery, 4202, 1);
    assert_int_equal(gallery_info(gallery).index_state, WHORL_INDEX_CURRENT);

    whorl_removal removal;
    assert_ok(whorl_gallery_remove(gallery, "p00007", WHORL_ALL_RECORDS, &removal, NULL));
    assert_indexes(gallery, 4201, 1);

    static const char *const names[] = {"gallery/index/000000", "gallery/index/000001"};
    for (size_t i = 0; i < 2; i++) {
        whorl_bytes kept = read_part(*state, names[i]);
        assert_int_equal(unlink(path_join(*state, names[i]).text), 0);
        assert_indexes(gallery, 4201, 1);
        whorl_bytes fresh = read_part(*state, names[i]);
        assert_int_equal(kept.size, fresh.size);
        assert_memory_equal(kept.data, fresh.data, kept.size);
        whorl_bytes_free(&kept);
        whorl_bytes_free(&fresh);
    }
    whorl_gallery_close(gallery);
}

static whorl_gallery *indexed_gallery(const char *folder)
{
    whorl_gallery *gallery = scratch_gallery(folder);
    add_crowd(gallery, 0, 5);
    assert_indexes(gallery, 5, 1);
    return gallery;
}

static void an_index_that_does_not_fit_is_rebuilt(void **state)
{
    static const char *const changes[] = {
        "UPDATE gallery SET identity = randomblob(16)",
        "UPDATE people SET collection = 'elimination'",
        "UPDATE prints SET position = 3",
    };
    whorl_gallery *gallery = indexed_gallery(*state);
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
        tamper_with_gallery(*state, changes[i]);
        assert_int_equal(gallery_info(gallery).index_state, WHORL_INDEX_BEHIND);
        assert_indexes(gallery, 5, 1);
    }
    const test_path file = path_join(*state, "gallery/index/000000");
    assert_int_equal(truncate(file.text, (off_t)gallery_info(gallery).index_bytes / 2), 0);
    assert_int_equal(gallery_info(gallery).index_state, WHORL_INDEX_DAMAGED);
    assert_indexes(gallery, 5, 1);
    assert_indexes(gallery, 5, 0);
    whorl_gallery_close(gallery);
}

static bool remove_once(void *writer, uint64_t done, uint64_t total)
{
    (void)done, (void)total;
    whorl_removal removal;
    whorl_gallery_remove(writer, "p00001", WHORL_ALL_RECORDS, &removal, NULL);
    return true;
}

static void a_removal_during_the_build_is_honoured(void **state)
{
    whorl_gallery *gallery = scratch_gallery(*state);
    whorl_gallery *writer = scratch_gallery(*state);
    add_crowd(gallery, 0, 5);
    whorl_index *index;
    assert_ok(
        whorl_gallery_index(gallery, 1, &(whorl_progress){remove_once, writer}, &index, NULL));
    assert_int_equal(whorl_index_count(index), 4);
    whorl_index_free(index);
    whorl_gallery_close(writer);
    whorl_gallery_close(gallery);
}

static void a_reader_does_without_the_file(void **state)
{
    whorl_gallery *gallery = scratch_gallery(*state);
    add_crowd(gallery, 0, 5);
    assert_int_equal(mkdir(path_join(*state, "gallery/index").text, S_IRWXU), 0);
    assert_int_equal(mkdir(path_join(*state, "gallery/index/000000").text, S_IRWXU), 0);
    whorl_index *index;
    assert_int_equal(whorl_gallery_index(gallery, 1, NULL, &index, NULL), WHORL_ERR_IO);
    whorl_gallery_close(gallery);

    assert_ok(
        whorl_gallery_open(path_join(*state, "gallery").text, WHORL_GALLERY_READ, &gallery, NULL));
    assert_indexes(gallery, 5, 1);
    whorl_gallery_close(gallery);
}

static void a_damaged_template_is_named(void **state)
{
    whorl_gallery *gallery = indexed_gallery(*state);
    tamper_with_gallery(*state,
                        "UPDATE prints SET template = substr(template, 1, 40) WHERE number > 2");
    whorl_index *index;
    whorl_error error;
    assert_int_equal(whorl_gallery_index(gallery, 2, NULL, &index, &error), WHORL_ERR_DAMAGED);
    assert_non_null(strstr(error.message, "print 3:"));
    assert_non_null(strstr(error.message, "gallery remove --record 3"));
    whorl_gallery_close(gallery);
}

static void a_killed_save_is_cleared_and_a_running_one_is_not(void **state)
{
    whorl_gallery *gallery = indexed_gallery(*state);
    const test_path unfinished = path_join(*state, "gallery/index/.whorl-1-0.tmp");
    write_text_file(unfinished.text, "half");
    const int saver = wh_lock_file_take(unfinished.text);
    assert_true(saver >= 0);
    assert_indexes(gallery, 5, 0);
    assert_int_equal(access(unfinished.text, F_OK), 0);

    wh_lock_file_release(saver);
    assert_indexes(gallery, 5, 0);
    assert_int_equal(access(unfinished.text, F_OK), -1);
    whorl_gallery_close(gallery);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_killed_save_is_cleared_and_a_running_one_is_not),
        scratch_test(only_the_parts_that_changed_are_built),
        scratch_test(an_index_that_does_not_fit_is_rebuilt),
        scratch_test(a_removal_during_the_build_is_honoured),
        scratch_test(a_reader_does_without_the_file),
        scratch_test(a_damaged_template_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
