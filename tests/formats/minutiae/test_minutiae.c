#include "base/random.h"
#include "base/writer.h"
#include "formats/reading.h"
#include "template/template.h"

#define JSON(rest) LITERAL("{\"format\": \"whorl-template\", " rest "}")

static void assert_minutia(const whorl_minutia *minutia, double x, double y, double angle,
                           int quality)
{
    assert_float_equal(minutia->x, x, 1e-4);
    assert_float_equal(minutia->y, y, 1e-4);
    assert_float_equal(minutia->angle, angle, 1e-4);
    assert_int_equal(minutia->quality, quality);
}

static void assert_content(const char *path, wh_span expected)
{
    whorl_bytes bytes = content_of(path);
    assert_int_equal(bytes.size, expected.size);
    assert_memory_equal(bytes.data, expected.data, expected.size);
    whorl_bytes_free(&bytes);
}

static void xyt_reads_alike_however_it_was_saved(void **state)
{
    (void)state;
    const wh_span files[] = {
        LITERAL("1 2 0 5\n3 8 270 6\n"),
        LITERAL("\xEF\xBB\xBF\r\n  1\t2\t0\t5 \r\n\r\n3\t8\t270\t6"),
        LITERAL("1 2 360 5\r3 8 -90 6 # checked\r"),
        LITERAL("Case 12\nx;y;theta;q;\n;;;\n1;2;0;5;\n3;8;270;6;\n"),
        LITERAL("\"id\",\"Y\",\"X\",\"quality\",\"angle\"\na, 2,1,5,0\nb,\"8\",3,6,2.7e2\n"),
        LITERAL("#NBIS minutiae\n1,0;2,00;0,000;5\n3;8;270,0;6\n"),
        LITERAL("1,0 2,0 0 5\n3\t8,0\t270,0\t6\n"),
        LITERAL("\"1,0\",2,0,5\n3, 8, 270, 6\n"),
        LITERAL("\xFF\xFE"
                "1\0 \0"
                "2\0 \0"
                "0\0 \0"
                "5\0\n\0"
                "3\0 \0"
                "8\0 \0-\0"
                "9\0"
                "0\0 \0"
                "6\0"),
    };
    for (size_t i = 0; i < WH_COUNT(files); i++) {
        whorl_input *input = must_read(files[i]);
        const whorl_print *print = whorl_input_print(input, 0);
        assert_int_equal(print->minutia_count, 2);
        assert_true(print->ppi_x == WHORL_PPI && !print->ppi_assumed);
        assert_minutia(&print->minutiae[0], 1, 8, 180, 5);
        assert_minutia(&print->minutiae[1], 3, 2, 90, 6);
        whorl_input_free(input);
    }
}

static void faults_in_text_are_named(void **state)
{
    (void)state;
    const struct {
        wh_span file;
        const char *cause;
    } cases[] = {
        {LITERAL("1 2 3\r\n\r\n4 5"), "line 3: expected 3 columns"},
        {LITERAL("1 2 3 4 5\n"), "line 1: expected x, y, angle"},
        {LITERAL("1O 2 3\n4 5 6\n"), "line 1: x must be a number"},
        {LITERAL("1;2;3\n4;5,500;6\n"), "line 2: the comma in y may mark decimals or thousands"},
        {LITERAL("1,2,3\n#DIV/0!,5,6\n"), "line 2: x must be a number"},
        {LITERAL("#N/A 5 6\n1 2 3\n"), "line 1: x must be a number"},
        {LITERAL("1 2 3\n4 5 nan\n"), "line 2: angle"},
        {LITERAL("1 2 3 101\n"), "line 1: quality must be a number from 0 to 100"},
        {JSON("\"version\": 1,\n\x1B"), "line 2"},
        {JSON("\"version\": 1, \"minutiae\": [{\"x\": 1, \"y\": 2}]"), "minutia 1: \"angle\""},
    };
    for (size_t i = 0; i < WH_COUNT(cases); i++)
        assert_refused(cases[i].file, WHORL_ERR_DAMAGED, cases[i].cause);
    assert_refused(JSON("\"version\": 2"), WHORL_ERR_VERSION, "upgrade");
    assert_refused(LITERAL("{}"), WHORL_ERR_FORMAT, "not a template");
}

static void too_many_minutiae_are_refused(void **state)
{
    (void)state;
    wh_writer text = {0};
    for (int i = 0; i <= WHORL_MAX_MINUTIAE; i++)
        wh_write_text(&text, "1 2 3\n");
    assert_refused((wh_span){text.data, text.size}, WHORL_ERR_LIMIT, "16000");
    wh_writer_discard(&text);
}

static void xyt_comes_back_unchanged_through_json(void **state)
{
    const test_path json = path_join(*state, "a.json");
    const test_path xyt = path_join(*state, "a.xyt");
    wh_random random = {3};
    for (int round = 0; round < 40; round++) {
        wh_writer text = {0};
        for (int i = 0; i <= round; i++) {
            const int place = wh_random_below(&random, 900 * 900);
            wh_write_text(&text, "%d %d %d", place % 900, place / 900,
                          wh_random_below(&random, 360));
            wh_write_text(&text, round % 2 ? " %d\n" : "\n", 1 + wh_random_below(&random, 100));
        }
        whorl_input *first = must_read((wh_span){text.data, text.size});
        assert_ok(whorl_write_minutiae(whorl_input_print(first, 0), json.text, NULL, NULL));
        whorl_input *second = must_read_file(json.text);
        assert_ok(whorl_write_minutiae(whorl_input_print(second, 0), xyt.text, NULL, NULL));
        assert_content(xyt.text, (wh_span){text.data, text.size});
        whorl_input_free(first);
        whorl_input_free(second);
        wh_writer_discard(&text);
    }
}

static void xyt_is_written_at_500_ppi(void **state)
{
    const whorl_print print = {
        .minutiae = &(whorl_minutia){.x = 100, .y = 20, .angle = 45},
        .minutia_count = 1,
        .height = 300,
        .ppi_x = 1000,
        .ppi_y = 500,
    };
    const test_path path = path_join(*state, "unnamed");
    assert_ok(whorl_write_minutiae(&print, path.text, "xyt", NULL));
    assert_content(path.text, LITERAL("50 280 243\n"));
}

static whorl_template *mapped_template(void)
{
    whorl_template *features;
    assert_ok(wh_template_new(5, 3, 2, &features, NULL));
    features->source_ppi_x = features->source_ppi_y = 1000;
    for (int16_t i = 0; i < 5; i++)
        features->minutiae[i] = (wh_minutia){i, 9, 64, WHORL_MINUTIA_BIFURCATION, 70};
    features->map[4] = (wh_map_cell){1, 2, 3, 4};
    return features;
}

static void wht_gives_the_whole_template_back(void **state)
{
    whorl_template *features = mapped_template();
    const test_path path = path_join(*state, "a.wht");
    assert_ok(whorl_write_template(features, path.text, NULL, NULL));
    whorl_input *input = must_read_file(path.text);
    whorl_template *copy;
    assert_ok(whorl_template_import(whorl_input_print(input, 0), &copy, NULL));
    whorl_input_free(input);
    assert_int_equal(copy->origin, WHORL_ORIGIN_EXTRACTED);
    assert_memory_equal(copy->map, features->map, 6 * sizeof(wh_map_cell));
    whorl_template_free(copy);
    whorl_template_free(features);
}

static void templates_are_read_whole_or_not_at_all(void **state)
{
    whorl_template *features = mapped_template();
    const test_path path = path_join(*state, "unnamed");
    const char *const formats[] = {"wht", "json"};
    for (size_t i = 0; i < WH_COUNT(formats); i++) {
        assert_ok(whorl_write_template(features, path.text, formats[i], NULL));
        whorl_input *input = must_read_file(path.text);
        const whorl_print *print = whorl_input_print(input, 0);
        assert_string_equal(whorl_input_format(input), formats[i]);
        assert_true(print->ppi_y == 1000 && print->minutiae[4].type == WHORL_MINUTIA_BIFURCATION);
        assert_minutia(&print->minutiae[4], 8, 18, 90, 70);
        whorl_input_free(input);

        whorl_bytes bytes = content_of(path.text);
        for (size_t size = 1; size + 1 < bytes.size; size++)
            assert_int_not_equal(try_copy(bytes.data, size), WHORL_OK);
        whorl_bytes_free(&bytes);
    }
    whorl_template_free(features);
}

/* The second file holds the same minutiae with a top-left origin, and angles in steps of two. */
static void real_xyt_agrees_with_its_top_left_twin(void **state)
{
    (void)state;
    const test_path twin_path = real_data("formats/xyt/type-9-14-std.m1.xyt");
    whorl_input *input = must_read_file(real_data("formats/xyt/type-9-14-std.xyt").text);
    whorl_input *twin_input;
    assert_int_equal(whorl_read_file(twin_path.text, NULL, &twin_input, NULL), WHORL_ERR_FORMAT);
    assert_ok(whorl_read_file(twin_path.text, &(whorl_read_options){.format = "xyt-m1"},
                              &twin_input, NULL));
    const whorl_print *print = whorl_input_print(input, 0);
    const whorl_print *twin = whorl_input_print(twin_input, 0);
    assert_int_equal(print->minutia_count, 193);
    for (size_t i = 0; i < print->minutia_count; i++) {
        const whorl_minutia *stored = &twin->minutiae[i];
        assert_true(print->minutiae[i].y + 768 - print->height == stored->y);
        assert_true(fabs(remainder(print->minutiae[i].angle - stored->angle, 360)) <= 1);
    }
    whorl_input_free(input);
    whorl_input_free(twin_input);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(xyt_reads_alike_however_it_was_saved),
        cmocka_unit_test(faults_in_text_are_named),
        cmocka_unit_test(too_many_minutiae_are_refused),
        scratch_test(xyt_comes_back_unchanged_through_json),
        scratch_test(xyt_is_written_at_500_ppi),
        scratch_test(wht_gives_the_whole_template_back),
        scratch_test(templates_are_read_whole_or_not_at_all),
        cmocka_unit_test(real_xyt_agrees_with_its_top_left_twin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
