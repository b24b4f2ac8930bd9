#include "support/support.h"

#include <unistd.h>

#include "index/index.h"
#include "support/templates.h"

static void add_print(whorl_index *index, const char *id, int minutiae)
{
    whorl_template *features = synthetic_print(0, minutiae);
    const whorl_index_entry entry = {
        .id = id, .collection = "known", .position = 7, .key = minutiae, .features = features};
    assert_ok(whorl_index_add(index, &entry, 1, 1, NULL));
    whorl_template_free(features);
}

static test_path saved_index(const char *folder)
{
    const test_path path = path_join(folder, "index");
    whorl_index *index;
    assert_ok(whorl_index_create(&index, NULL));
    add_print(index, "ann", 10);
    add_print(index, "bob", 20);
    assert_ok(whorl_index_save(index, &(whorl_index_stamp){"stamp"}, path.text, NULL));
    whorl_index_free(index);
    return path;
}

static void loads_what_it_saved_and_grows_further(void **state)
{
    whorl_index *index;
    whorl_index_stamp stamp;
    assert_ok(whorl_index_load(saved_index(*state).text, &index, &stamp, NULL));
    assert_string_equal((const char *)stamp.bytes, "stamp");
    add_print(index, "cy", 30);
    assert_int_equal(whorl_index_count(index), 3);
    const char *const ids[] = {"ann", "bob", "cy"};
    for (size_t i = 0; i < 3; i++) {
        wh_indexed_print print;
        whorl_template *features;
        assert_ok(wh_index_print(index, i, &print, NULL));
        assert_string_equal(print.id, ids[i]);
        assert_string_equal(print.collection, "known");
        assert_int_equal(print.position, 7);
        assert_ok(whorl_template_decode(print.encoded.data, print.encoded.size, &features, NULL));
        assert_int_equal(features->minutia_count, print.key);
        whorl_template_free(features);
    }
    whorl_index_free(index);
}

static void refuses_a_file_cut_anywhere(void **state)
{
    const test_path path = saved_index(*state);
    whorl_bytes bytes;
    assert_ok(wh_file_read(path.text, SIZE_MAX, &bytes, NULL));
    for (off_t size = (off_t)bytes.size - 1; size >= 0; size--) {
        whorl_index *index;
        assert_int_equal(truncate(path.text, size), 0);
        assert_int_not_equal(whorl_index_load(path.text, &index, NULL, NULL), WHORL_OK);
    }
    whorl_bytes_free(&bytes);
}

static void refuses_a_file_with_any_byte_changed(void **state)
{
    const test_path path = saved_index(*state);
    whorl_bytes bytes;
    assert_ok(wh_file_read(path.text, SIZE_MAX, &bytes, NULL));
    for (size_t at = 0; at < bytes.size; at++) {
        const uint8_t changed = bytes.data[at] ^ (uint8_t)(1 << at % 8);
        const wh_span parts[] = {
            {bytes.data, at}, {&changed, 1}, {bytes.data + at + 1, bytes.size - at - 1}};
        assert_ok(wh_file_write(path.text, parts, 3, WH_FILE_ORDINARY, NULL));
        whorl_index *index;
        const whorl_status status = whorl_index_load(path.text, &index, NULL, NULL);
        assert_true(status == WHORL_ERR_DAMAGED || status == WHORL_ERR_FORMAT);
    }
    whorl_bytes_free(&bytes);
}

static void adds_all_of_a_batch_or_none(void **state)
{
    (void)state;
    whorl_index *index;
    whorl_template *features = synthetic_print(0, 10);
    const whorl_index_entry entries[] = {{.id = "ann", .features = features}, {.id = "bob"}};
    assert_ok(whorl_index_create(&index, NULL));
    assert_int_equal(whorl_index_add(index, entries, 2, 1, NULL), WHORL_ERR_ARGUMENT);
    assert_int_equal(whorl_index_count(index), 0);
    whorl_index_free(index);
    whorl_template_free(features);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(loads_what_it_saved_and_grows_further),
        scratch_test(refuses_a_file_cut_anywhere),
        scratch_test(refuses_a_file_with_any_byte_changed),
        cmocka_unit_test(adds_all_of_a_batch_or_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
