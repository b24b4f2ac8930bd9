#include "support/support.h"

#include <string.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/reader.h"
#include "base/writer.h"
#include "os/file.h"

static void reads_back_what_was_written(void **state)
{
    (void)state;
    wh_writer writer = {0};
    wh_write_be(&writer, 0x010203, 3);
    wh_write_le(&writer, 0x0405, 2);
    wh_write_text(&writer, "%d", 67);
    whorl_bytes bytes;
    assert_ok(wh_writer_finish(&writer, &bytes, NULL));
    assert_int_equal(bytes.size, 7);
    assert_memory_equal(bytes.data, "\x01\x02\x03\x05\x04\x36\x37", 7);

    wh_reader reader = wh_reader_on(bytes.data, bytes.size);
    assert_int_equal(wh_read_be(&reader, 3), 0x010203);
    assert_int_equal(wh_read_le(&reader, 2), 0x0405);
    assert_false(reader.overrun);
    assert_int_equal(wh_read_be(&reader, 3), 0);
    assert_true(reader.overrun);
    whorl_bytes_free(&bytes);
}

static void writes_and_reads_files_up_to_a_limit(void **state)
{
    const test_path path = path_join(*state, "file");
    const wh_span parts[] = {{"ridge", 5}, {"s", 1}};
    assert_ok(wh_file_write(path.text, parts, 2, WH_FILE_EVIDENCE, NULL));
#ifndef _WIN32
    struct stat about;
    assert_int_equal(stat(path.text, &about), 0);
    assert_int_equal(about.st_mode & 0777, 0600);
#endif

    whorl_bytes bytes;
    assert_int_equal(wh_file_read(path.text, 5, &bytes, NULL), WHORL_ERR_LIMIT);
    assert_ok(wh_file_read(path.text, 6, &bytes, NULL));
    assert_int_equal(bytes.size, 6);
    assert_memory_equal(bytes.data, "ridges", 6);
    whorl_bytes_free(&bytes);
}

static void names_a_missing_file_and_the_cause(void **state)
{
    whorl_bytes bytes;
    whorl_error error;
    assert_int_equal(wh_file_read(path_join(*state, "gone").text, 1, &bytes, &error),
                     WHORL_ERR_NOT_FOUND);
    assert_non_null(strstr(error.message, "/gone: cannot open: No such file"));
}

static void messages_escape_control_characters(void **state)
{
    (void)state;
    whorl_error error;
    wh_error_prefix(&error, wh_fail(&error, WHORL_ERR_FORMAT, "'%s'", "1\x1b[2J"), "a\nb");
    assert_string_equal(error.message, "a\\x0ab: '1\\x1b[2J'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_back_what_was_written),
        cmocka_unit_test(messages_escape_control_characters),
        scratch_test(writes_and_reads_files_up_to_a_limit),
        scratch_test(names_a_missing_file_and_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
