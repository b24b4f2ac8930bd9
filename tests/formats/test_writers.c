/* Whatever is written reads back, as exactly as its format can hold it. */
#include "base/random.h"
#include "formats/reading.h"

enum {
    ROUNDS = 40,
    MOST_VIEWS = 5,
    FULL_VIEW = 255,
    LAST_COORDINATE = 16383,
};

typedef struct target {
    const char *name;
    double angle_step;
    bool is_table; /* no types, no size, and 500 ppi */
    bool has_codes;
} target;

static const target TARGETS[] = {
    {"iso", 360.0 / 256, false, true},
    {"iso-2011", 360.0 / 256, false, true},
    {"ansi", 2, false, true},
    {"json", 0, false, true},
    {"xyt", 1, true, false},
    {"xyt-m1", 2, true, false},
    {"wht", 360.0 / 256, false, false},
};

static const char *const RECORDS[] = {"iso", "iso-2011", "ansi"};

static whorl_print random_print(wh_random *random, whorl_minutia *minutiae, size_t count)
{
    const whorl_print print = {
        .minutiae = minutiae,
        .minutia_count = count,
        .width = LAST_COORDINATE + 1,
        .height = LAST_COORDINATE + 1,
        .ppi_x = WHORL_PPI,
        .ppi_y = WHORL_PPI,
        .position = wh_random_below(random, 11),
        .impression = wh_random_below(random, 4),
    };
    for (size_t i = 0; i < count; i++) {
        minutiae[i].x = wh_random_below(random, print.width);
        minutiae[i].y = wh_random_below(random, print.height);
        minutiae[i].angle = wh_random_between(random, -360, 360);
        minutiae[i].type = (whorl_minutia_type)wh_random_below(random, 3);
        minutiae[i].quality = wh_random_below(random, 101);
    }
    return print;
}

static whorl_input *through(const whorl_print *prints, size_t count, const char *format, bool named)
{
    whorl_bytes bytes;
    whorl_input *input;
    assert_ok(whorl_views_to_bytes(prints, count, format, &bytes, NULL));
    assert_ok(whorl_read_bytes(bytes.data, bytes.size,
                               &(whorl_read_options){.format = named ? format : NULL}, &input,
                               NULL));
    whorl_bytes_free(&bytes);
    assert_string_equal(whorl_input_format(input), format);
    assert_int_equal(whorl_input_count(input), count);
    return input;
}

static void assert_kept(const whorl_print *was, const whorl_print *is, const target *format)
{
    assert_int_equal(is->minutia_count, was->minutia_count);
    assert_true(is->ppi_x == was->ppi_x && is->ppi_y == was->ppi_y);
    assert_true(format->is_table || (is->width == was->width && is->height == was->height));
    assert_true(!format->has_codes ||
                (is->position == was->position && is->impression == was->impression));
    const double lift = strcmp(format->name, "xyt") == 0 ? was->height - is->height : 0;
    for (size_t i = 0; i < was->minutia_count; i++) {
        const whorl_minutia *a = &was->minutiae[i], *b = &is->minutiae[i];
        assert_true(b->x == a->x && b->y + lift == a->y && b->quality == a->quality);
        assert_true(fabs(remainder(b->angle - a->angle, 360)) <= format->angle_step / 2 + 1e-6);
        assert_true(format->is_table || b->type == a->type);
    }
}

static void minutiae_survive_every_format(void **state)
{
    (void)state;
    wh_random random = {11};
    for (size_t round = 0; round < ROUNDS * WH_COUNT(TARGETS); round++) {
        const target *format = &TARGETS[round % WH_COUNT(TARGETS)];
        const bool several = whorl_format_holds_several(format->name);
        const size_t count = several ? 1 + (size_t)wh_random_below(&random, MOST_VIEWS) : 1;
        const double ppi_y =
            format->has_codes ? 250 * (1 + wh_random_below(&random, 4)) : WHORL_PPI;
        whorl_minutia minutiae[MOST_VIEWS][FULL_VIEW];
        whorl_print prints[MOST_VIEWS];
        for (size_t i = 0; i < count; i++) {
            const int size = FULL_VIEW - wh_random_below(&random, FULL_VIEW - WHORL_MIN_MINUTIAE);
            prints[i] = random_print(&random, minutiae[i], (size_t)size);
            prints[i].ppi_y = ppi_y;
        }
        whorl_input *input = through(prints, count, format->name, format->is_table);
        assert_int_equal(whorl_input_note_count(input), 0);
        for (size_t i = 0; i < count; i++)
            assert_kept(&prints[i], whorl_input_print(input, i), format);
        whorl_input_free(input);
    }
}

static void records_past_64_kilobytes_are_told_apart(void **state)
{
    (void)state;
    wh_random random = {12};
    whorl_minutia minutiae[FULL_VIEW];
    whorl_print prints[50];
    for (size_t i = 0; i < WH_COUNT(prints); i++)
        prints[i] = random_print(&random, minutiae, FULL_VIEW);
    for (size_t i = 0; i < WH_COUNT(RECORDS); i++) {
        whorl_input *input = through(prints, WH_COUNT(prints), RECORDS[i], false);
        assert_int_equal(whorl_input_note_count(input), 0);
        assert_kept(&prints[49], whorl_input_print(input, 49), &TARGETS[i]);
        whorl_input_free(input);
    }
}

static void an_xyt_that_points_one_way_is_not_taken_for_m1(void **state)
{
    (void)state;
    wh_random random = {13};
    whorl_minutia minutiae[40];
    const whorl_print print = random_print(&random, minutiae, WH_COUNT(minutiae));
    for (size_t i = 0; i < WH_COUNT(minutiae); i++)
        minutiae[i].angle = 180 + wh_random_below(&random, 180);
    whorl_input *input = through(&print, 1, "xyt", false);
    assert_kept(&print, whorl_input_print(input, 0), &(target){"xyt", 0, true, false});
    whorl_input_free(input);
}

static void assert_too_much(const whorl_print *prints, size_t count, const char *format,
                            const char *cause)
{
    whorl_bytes bytes;
    whorl_error error;
    assert_int_equal(whorl_views_to_bytes(prints, count, format, &bytes, &error), WHORL_ERR_LIMIT);
    assert_null(bytes.data);
    assert_non_null(strstr(error.message, cause));
}

static void nothing_is_cut_to_fit_a_record(void **state)
{
    (void)state;
    wh_random random = {14};
    whorl_minutia minutiae[FULL_VIEW + 1];
    whorl_print prints[17];
    for (size_t i = 0; i < WH_COUNT(RECORDS); i++) {
        prints[0] = random_print(&random, minutiae, FULL_VIEW + 1);
        assert_too_much(prints, 1, RECORDS[i], "256 minutiae");
        prints[0].minutia_count = FULL_VIEW;
        for (size_t k = 1; k < WH_COUNT(prints); k++)
            prints[k] = prints[0];
        assert_too_much(prints, WH_COUNT(prints), RECORDS[i], "16 prints");
        minutiae[2].y = LAST_COORDINATE;
        whorl_input_free(through(prints, 16, RECORDS[i], false));
        minutiae[2].y = LAST_COORDINATE + 0.5;
        assert_too_much(prints, 1, RECORDS[i], "minutia 3");
        minutiae[2].y = -1;
        assert_too_much(prints, 1, RECORDS[i], "minutia 3");
    }
    minutiae[2].y = 0;
    prints[1].ppi_x = 1000;
    assert_too_much(prints, 2, "iso", "iso-2011");
    whorl_input *input = through(prints, 2, "iso-2011", false);
    assert_kept(&prints[1], whorl_input_print(input, 1), &TARGETS[1]);
    whorl_input_free(input);
}

static void templates_and_images_go_to_memory(void **state)
{
    wh_random random = {15};
    whorl_minutia minutiae[20];
    const whorl_print print = random_print(&random, minutiae, WH_COUNT(minutiae));
    whorl_template *features;
    whorl_image *image;
    assert_ok(whorl_template_import(&print, &features, NULL));
    assert_ok(whorl_image_create((const uint8_t *)"abcdef", 3, 2, 3, WHORL_PPI, &image, NULL));
    const test_path paths[] = {path_join(*state, "a.fmr"), path_join(*state, "a.png")};
    whorl_bytes bytes[2];
    assert_ok(whorl_write_template(features, paths[0].text, NULL, NULL));
    assert_ok(whorl_template_to_bytes(features, "iso", &bytes[0], NULL));
    assert_ok(whorl_write_image(image, paths[1].text, NULL, NULL));
    assert_ok(whorl_image_to_bytes(image, "png", &bytes[1], NULL));
    for (size_t i = 0; i < WH_COUNT(paths); i++) {
        whorl_bytes file = content_of(paths[i].text);
        assert_int_equal(bytes[i].size, file.size);
        assert_memory_equal(bytes[i].data, file.data, file.size);
        whorl_bytes_free(&file);
        whorl_bytes_free(&bytes[i]);
    }
    whorl_image_free(image);
    whorl_template_free(features);
}

static size_t row_size(const whorl_raster *raster)
{
    return (size_t)raster->width * (size_t)raster->channels << raster->depth;
}

static void fill(whorl_raster *raster, wh_random *random)
{
    for (size_t y = 0; y < (size_t)raster->height; y++) {
        uint8_t *row = (uint8_t *)raster->samples + y * raster->stride;
        for (size_t i = 0; i < row_size(raster); i++)
            row[i] = (uint8_t)wh_random_bits(random);
        for (int i = 0; raster->depth == WHORL_DEPTH_FLOAT && i < raster->width * raster->channels;
             i++)
            ((float *)row)[i] = wh_random_between(random, -1000, 1000);
    }
}

static void colour_depth_and_floats_survive(void **state)
{
    static const char *const names[] = {"a.png", "a.tif", "a.pnm", "a.pfm",
                                        "a.txt", "a.csv", "a.tsv"};
    wh_random random = {16};
    for (size_t round = 0; round < ROUNDS * WH_COUNT(names); round++) {
        const test_path path = path_join(*state, names[round % WH_COUNT(names)]);
        const whorl_depth depth =
            whorl_raster_format_depth(path.text, (whorl_depth)wh_random_below(&random, 2));
        whorl_raster model = {.channels = 1 + 2 * wh_random_below(&random, 2)}, was, is;
        model.width = 2 + wh_random_below(&random, 20);
        model.height = 2 + wh_random_below(&random, 20);
        if (whorl_raster_format_check(path.text, model.channels, depth, NULL) != WHORL_OK)
            model.channels = 1;
        assert_ok(whorl_raster_create(&model, depth, &was, NULL));
        fill(&was, &random);
        assert_ok(whorl_write_raster(&was, path.text, NULL, NULL));
        assert_ok(whorl_read_raster(path.text, 0, &is, NULL));
        assert_true(is.width == was.width && is.height == was.height);
        assert_true(is.channels == was.channels && is.depth == was.depth);
        for (size_t y = 0; y < (size_t)was.height; y++)
            assert_memory_equal((uint8_t *)is.samples + y * is.stride,
                                (uint8_t *)was.samples + y * was.stride, row_size(&was));
        whorl_raster_free(&was);
        whorl_raster_free(&is);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(minutiae_survive_every_format),
        cmocka_unit_test(records_past_64_kilobytes_are_told_apart),
        cmocka_unit_test(an_xyt_that_points_one_way_is_not_taken_for_m1),
        cmocka_unit_test(nothing_is_cut_to_fit_a_record),
        scratch_test(templates_and_images_go_to_memory),
        scratch_test(colour_depth_and_floats_survive),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
