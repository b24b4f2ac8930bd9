#include "formats/reading.h"
#include "formats/text/csv.h"

static void assert_decodes(wh_span file, const char *encoding, const char *expected)
{
    whorl_bytes text;
    assert_ok(whorl_text_decode(file.data, file.size, encoding, &text, NULL));
    assert_string_equal(text.data, expected);
    assert_int_equal(text.size, strlen(expected));
    whorl_bytes_free(&text);
}

static void a_byte_order_mark_outranks_the_named_encoding(void **state)
{
    (void)state;
    assert_decodes(LITERAL(""), NULL, "");
    assert_decodes(LITERAL("\xB3"), "windows-1250", "ł");
    assert_decodes(LITERAL("\xB3"), "windows-1252", "³");
    assert_decodes(LITERAL("\xEF\xBB\xBFł"), "windows-1252", "ł");
    assert_decodes(LITERAL("\xFF\xFE\x42\x01"), "windows-1252", "ł");
    assert_decodes(LITERAL("\xFE\xFF\x01\x42"), NULL, "ł");
    assert_decodes(LITERAL("\xFF\xFE\0\0\x42\x01\0\0"), NULL, "ł");
}

static void invalid_text_is_refused_with_its_line(void **state)
{
    (void)state;
    const wh_span files[] = {LITERAL("a\r\nb\r\xB3"), LITERAL("a\nb\nc\0"),
                             LITERAL("\xFF\xFE\n\0\n\0x")};
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        whorl_bytes text;
        whorl_error error;
        assert_int_equal(whorl_text_decode(files[i].data, files[i].size, NULL, &text, &error),
                         WHORL_ERR_FORMAT);
        assert_null(text.data);
        assert_non_null(strstr(error.message, "line 3 is not UTF-"));
    }
    assert_int_equal(whorl_encoding_check("no such thing", NULL), WHORL_ERR_ARGUMENT);
}

static void a_written_field_reads_back(void **state)
{
    (void)state;
    const char *const texts[] = {"", "a", "a,b;c|d", "\"a\"", "a\r\nb", "=1+1", "'=1", "'a", "-"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        for (const char *separator = ",;|\t"; *separator; separator++) {
            whorl_bytes field;
            assert_ok(whorl_csv_field(texts[i], &field, NULL));
            wh_csv csv = {.rest = (char *)field.data, .separator = *separator};
            assert_string_equal(wh_csv_field(&csv), texts[i]);
            assert_true(csv.row_ended);
            whorl_bytes_free(&field);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_byte_order_mark_outranks_the_named_encoding),
        cmocka_unit_test(invalid_text_is_refused_with_its_line),
        cmocka_unit_test(a_written_field_reads_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
