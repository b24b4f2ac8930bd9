#include "support/support.h"

#include "base/random.h"
#include "extract/region.h"
#include "template/found_marks.h"

enum {
    COLUMNS = 100,
    ROWS = 80,
    TRIALS = 200,
};

typedef struct disc {
    int x, y, radius;
    int minutiae;
} disc;

static bool holds(disc each, int x, int y)
{
    return hypot(x - each.x, y - each.y) <= each.radius;
}

/* Discs of ridges, each with minutiae round its middle, as if from an image at 1000 ppi. */
static whorl_template *drawn(const disc *discs, size_t count)
{
    size_t minutiae = 0;
    for (size_t i = 0; i < count; i++)
        minutiae += (size_t)discs[i].minutiae;
    whorl_template *features;
    assert_ok(wh_template_new(minutiae, COLUMNS, ROWS, &features, NULL));
    features->source_ppi_x = features->source_ppi_y = 2 * WHORL_PPI;
    features->source_width = 2 * COLUMNS * WH_MAP_CELL;
    features->source_height = 2 * ROWS * WH_MAP_CELL;
    wh_minutia *next = features->minutiae;
    for (const disc *each = discs; each < discs + count; each++) {
        for (int cell = 0; cell < COLUMNS * ROWS; cell++)
            if (holds(*each, wh_map_centre(cell % COLUMNS), wh_map_centre(cell / COLUMNS)))
                features->map[cell] = (wh_map_cell){.period = 72, .quality = 80};
        for (int i = 0; i < each->minutiae; i++)
            *next++ = (wh_minutia){(int16_t)(each->x + cos(i) * each->radius / 2),
                                   (int16_t)(each->y + sin(i) * each->radius / 2), .quality = 80};
    }
    return features;
}

static whorl_found_marks marks_of(const disc *discs, size_t count)
{
    whorl_template *features = drawn(discs, count);
    whorl_found_marks marks;
    assert_ok(whorl_find_marks(features, &marks, NULL));
    whorl_template_free(features);
    return marks;
}

static bool outline_holds(const whorl_found_mark *mark, int x, int y)
{
    return wh_region_holds(&(whorl_region){mark->corners, mark->corner_count}, 2 * x, 2 * y);
}

static void a_gap_or_a_neck_parts_two_marks_and_a_waist_does_not(void **state)
{
    (void)state;
    static const struct {
        int distance;
        size_t marks;
    } cases[] = {{350, 2}, {240, 2}, {210, 2}, {120, 1}, {40, 1}};
    for (size_t i = 0; i < WH_COUNT(cases); i++) {
        const disc discs[] = {{200, 300, 120, 10}, {200 + cases[i].distance, 300, 120, 10}};
        assert_int_equal(marks_of(discs, WH_COUNT(discs)).count, cases[i].marks);
    }
}

static void a_crease_parts_two_marks_and_a_smudge_does_not(void **state)
{
    (void)state;
    for (int is_crease = 0; is_crease < 2; is_crease++) {
        const disc finger = {400, 320, 250, 20}, smudge = {400, 320, 120, 0};
        whorl_template *features = drawn(&finger, 1);
        for (int cell = 0; cell < COLUMNS * ROWS; cell++) {
            const int x = wh_map_centre(cell % COLUMNS), y = wh_map_centre(cell / COLUMNS);
            if (holds(finger, x, y) && (is_crease ? abs(y - 320) < 20 : holds(smudge, x, y)))
                features->map[cell].quality = 30;
        }
        whorl_found_marks marks;
        assert_ok(whorl_find_marks(features, &marks, NULL));
        assert_int_equal(marks.count, 1 + is_crease);
        whorl_template_free(features);
    }
}

static void marks_come_best_first_each_within_its_outline(void **state)
{
    (void)state;
    wh_random random = {1};
    for (int trial = 0; trial < TRIALS; trial++) {
        const int radius = 60 + wh_random_below(&random, 70);
        const disc worse = {140, 140 + wh_random_below(&random, 360), radius, 6};
        const disc better = {450 + wh_random_below(&random, 270), 320, 70, 12};
        const whorl_found_marks marks = marks_of((disc[]){worse, better}, 2);
        assert_int_equal(marks.count, 2);
        assert_int_equal(marks.items[0].minutia_count, better.minutiae);
        assert_int_equal(marks.items[1].minutia_count, worse.minutiae);
        assert_true(marks.items[0].quality > marks.items[1].quality);
        assert_true(outline_holds(&marks.items[1], worse.x + radius - 10, worse.y));
        assert_false(outline_holds(&marks.items[1], worse.x + radius + 10, worse.y));
        assert_true(outline_holds(&marks.items[0], better.x, better.y));
    }
}

static void a_scrap_is_no_mark_and_adds_no_quality(void **state)
{
    (void)state;
    const disc discs[] = {{200, 300, 120, 10}, {600, 300, 40, WHORL_MIN_MINUTIAE - 1}};
    const whorl_found_marks with_scrap = marks_of(discs, 2);
    assert_int_equal(with_scrap.count, 1);
    assert_int_equal(with_scrap.items[0].quality, marks_of(discs, 1).items[0].quality);
}

static void of_too_many_marks_the_best_are_kept(void **state)
{
    (void)state;
    disc discs[WHORL_MAX_FOUND_MARKS + 4];
    for (int i = 0; i < (int)WH_COUNT(discs); i++)
        discs[i] = (disc){80 + i % 5 * 150, 80 + i / 5 * 150, 55, 4 + i};
    const whorl_found_marks marks = marks_of(discs, WH_COUNT(discs));
    assert_int_equal(marks.count, WHORL_MAX_FOUND_MARKS);
    assert_int_equal(marks.items[WHORL_MAX_FOUND_MARKS - 1].minutia_count, 8);
}

static void an_examiners_minutiae_are_not_parted(void **state)
{
    (void)state;
    whorl_template *features = drawn((disc[]){{200, 300, 90, 10}, {600, 300, 90, 10}}, 2);
    features->origin = WHORL_ORIGIN_MARKED;
    whorl_found_marks marks;
    assert_ok(whorl_find_marks(features, &marks, NULL));
    assert_int_equal(marks.count, 0);
    whorl_template_free(features);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gap_or_a_neck_parts_two_marks_and_a_waist_does_not),
        cmocka_unit_test(a_crease_parts_two_marks_and_a_smudge_does_not),
        cmocka_unit_test(marks_come_best_first_each_within_its_outline),
        cmocka_unit_test(a_scrap_is_no_mark_and_adds_no_quality),
        cmocka_unit_test(of_too_many_marks_the_best_are_kept),
        cmocka_unit_test(an_examiners_minutiae_are_not_parted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
