/* ANSI/NIST-ITL transactions: round trips, text fields and damage. */
#include <math.h>

#include "base/random.h"
#include "formats/reading.h"
#include "image/image.h"

enum {
    MOST_MINUTIAE = 60,
    CORNERS = 4,
};

typedef struct made_print {
    whorl_print print;
    whorl_minutia minutiae[MOST_MINUTIAE];
    whorl_point corners[CORNERS];
} made_print;

static void make_markup(wh_random *random, made_print *made)
{
    whorl_print *print = &made->print;
    print->light_ridges = wh_random_below(random, 2);
    print->reversal = (whorl_reversal)wh_random_below(random, 3);
    if (wh_random_below(random, 2))
        print->orientation = (whorl_orientation){true, wh_random_below(random, 359) - 179,
                                                 wh_random_below(random, 180)};
    if (wh_random_below(random, 2))
        print->position = wh_random_below(random, 39);
    else
        print->candidates = (whorl_positions){{1 + wh_random_below(random, 5), 7, 24}, 3};
    for (int i = 0; i < CORNERS; i++)
        made->corners[i] =
            (whorl_point){print->width * (wh_random_between(random, 0, 0.4f) + 0.6 * (i % 3 > 0)),
                          print->height * (wh_random_between(random, 0, 0.4f) + 0.6 * (i > 1))};
    if (print->image && wh_random_below(random, 2))
        print->region = (whorl_region){made->corners, CORNERS};
}

static void make_print(uint64_t seed, int side, made_print *made)
{
    static const double resolutions[] = {500, 1000, 600, 333};
    wh_random random = {seed};
    whorl_print *print = &made->print;
    *print = (whorl_print){.minutiae = made->minutiae, .latent = seed % 4 != 1};
    print->impression = print->latent ? 4 + wh_random_below(&random, 4) : 1;
    print->width = side + wh_random_below(&random, side);
    print->height = side + wh_random_below(&random, side);
    print->ppi_x = print->ppi_y = WHORL_PPI;
    if (seed % 5) {
        whorl_image *image;
        assert_ok(wh_image_new(print->width, print->height, &image, NULL));
        for (size_t i = 0; i < wh_image_area(image); i++)
            image->pixels[i] = (uint8_t)wh_random_bits(&random);
        print->image = image;
        print->ppi_x = resolutions[wh_random_below(&random, 4)];
        print->ppi_y = seed % 3 ? print->ppi_x : WHORL_PPI;
    }
    print->minutia_count = WHORL_MIN_MINUTIAE + (size_t)wh_random_below(&random, MOST_MINUTIAE - 3);
    for (size_t i = 0; i < print->minutia_count; i++) {
        made->minutiae[i] = (whorl_minutia){.type = (whorl_minutia_type)(i % 3)};
        made->minutiae[i].x = wh_random_between(&random, 0, (float)print->width);
        made->minutiae[i].y = wh_random_between(&random, 0, (float)print->height);
        made->minutiae[i].angle = wh_random_between(&random, -360, 360);
    }
    make_markup(&random, made);
}

static void assert_same_markup(const whorl_print *a, const whorl_print *b, double slack)
{
    assert_int_equal(a->latent, b->latent);
    assert_int_equal(a->impression, b->impression);
    assert_int_equal(a->light_ridges, b->light_ridges);
    assert_int_equal(a->reversal, b->reversal);
    assert_int_equal(a->position, b->position);
    assert_memory_equal(&a->candidates, &b->candidates, sizeof a->candidates);
    assert_int_equal(a->orientation.known, b->orientation.known);
    assert_true(a->orientation.degrees == b->orientation.degrees);
    assert_true(a->orientation.uncertainty == b->orientation.uncertainty);
    assert_int_equal(a->region.corner_count, b->region.corner_count);
    for (size_t i = 0; i < a->region.corner_count; i++)
        assert_true(hypot(a->region.corners[i].x - b->region.corners[i].x,
                          a->region.corners[i].y - b->region.corners[i].y) < slack);
}

static void a_print_round_trips(void **state)
{
    (void)state;
    const double slack = 0.3; /* half a unit each way, at 1000 ppi */
    for (uint64_t seed = 0; seed < 300; seed++) {
        made_print made;
        make_print(seed, 100, &made);
        const whorl_print *was = &made.print;
        whorl_bytes bytes;
        assert_ok(whorl_views_to_bytes(was, 1, "lffs", &bytes, NULL));
        whorl_input *input = must_read((wh_span){bytes.data, bytes.size});
        const whorl_print *is = whorl_input_print(input, 0);
        assert_int_equal(whorl_input_count(input), 1);
        assert_int_equal(whorl_input_note_count(input), 0);
        assert_true(was->ppi_x == is->ppi_x && was->ppi_y == is->ppi_y);
        assert_int_equal(!was->image, !is->image);
        if (was->image && is->image)
            assert_memory_equal(was->image->pixels, is->image->pixels, wh_image_area(was->image));
        assert_same_markup(was, is, slack);
        assert_int_equal(was->minutia_count, is->minutia_count);
        for (size_t i = 0; i < was->minutia_count; i++) {
            const whorl_minutia *a = &was->minutiae[i], *b = &is->minutiae[i];
            assert_true(hypot(a->x - b->x, a->y - b->y) < slack);
            assert_true(fabs(remainder(a->angle - b->angle, 360)) <= 1.01);
            assert_int_equal(a->type, b->type);
        }
        whorl_input_free(input);
        whorl_bytes_free(&bytes);
        whorl_image_free((whorl_image *)was->image);
    }
}

static void damage_is_survived(void **state)
{
    (void)state;
    static const char likely[] = "\x1C\x1D\x1E\x1F:.,-0123456789";
    for (uint64_t seed = 0; seed < 10; seed++) {
        made_print made;
        make_print(seed, 8, &made);
        whorl_bytes bytes;
        assert_ok(whorl_views_to_bytes(&made.print, 1, "an2", &bytes, NULL));
        wh_random random = {seed};
        for (size_t at = 1; at < bytes.size; at++) {
            try_copy(bytes.data, at);
            const uint8_t kept = bytes.data[at];
            bytes.data[at] = (uint8_t)likely[wh_random_below(&random, sizeof likely)];
            try_copy(bytes.data, bytes.size);
            bytes.data[at] = kept;
        }
        whorl_bytes_free(&bytes);
        whorl_image_free((whorl_image *)made.print.image);
    }
}

/* Its lengths are wrong, too. */
static void text_fields_are_always_clean(void **state)
{
    (void)state;
    whorl_input *input = must_read(LITERAL("1.01:9\0351.03:1\0372\0362\0370\0369\0371\034"
                                           "2.001:9\0352.018:M\xC3\xBCller\0352.19:M\xFCller\035"
                                           "2.020:a\037b\036c\0352.021:\033\0\xED\xA0\xA0\034"
                                           "9.1:9\0359.331:1\0372\0373\034"));
    assert_string_equal(whorl_input_field(input, "2.18"), "M\xC3\xBCller");
    assert_string_equal(whorl_input_field(input, "02.0019"), "M\\xfcller");
    assert_string_equal(whorl_input_field(input, "2.020"), "a|b;c");
    assert_string_equal(whorl_input_field(input, "2.021"),
                        "\xEF\xBF\xBD\xEF\xBF\xBD\\xed\\xa0\\xa0");
    static const char *const absent[] = {"2.022", "2.180", "2", "2.", ".18", "2.18x", "", NULL};
    for (size_t i = 0; i < sizeof absent / sizeof *absent; i++)
        assert_null(whorl_input_field(input, absent[i]));
    whorl_input_free(input);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_print_round_trips),
        cmocka_unit_test(damage_is_survived),
        cmocka_unit_test(text_fields_are_always_clean),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
