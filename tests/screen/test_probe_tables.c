#include "support/support.h"

#include "index/sketcher.h"
#include "os/heap.h"
#include "screen/probe_tables.h"
#include "support/templates.h"

enum {
    MINUTIAE = 100,
    FINGERS = 20,
};

static wh_probe_tables panels_of(whorl_template *features)
{
    whorl_probe *probe = probe_of(features);
    wh_probe_tables panels;
    assert_true(wh_probe_tables_init(&panels, probe));
    whorl_probe_free(probe);
    whorl_template_free(features);
    return panels;
}

static int screen(const wh_panel *panel, whorl_template *features)
{
    uint32_t places[MINUTIAE];
    wh_sketch sketches[MINUTIAE];
    assert_true(wh_sketch_print(features, places, sketches));
    const uint64_t first[] = {0, (uint64_t)features->minutia_count};
    uint16_t score = 0;
    wh_screen_prints(wh_screen_kernels_for(0), panel, &(wh_sketches){1, first, places, sketches},
                     &score);
    whorl_template_free(features);
    return score;
}

static void a_few_minutiae_more_cost_no_further_panel(void **state)
{
    (void)state;
    static const int cases[][2] = {{4, 1}, {34, 1}, {40, 1}, {41, 2}, {73, 3}, {500, 4}};
    for (size_t i = 0; i < WH_COUNT(cases); i++) {
        const wh_probe_tables panels = panels_of(synthetic_print(i, cases[i][0]));
        assert_int_equal(panels.count, cases[i][1]);
        wh_aligned_free(panels.panels);
    }
}

static void a_mark_screens_its_mate_above_non_mates(void **state)
{
    (void)state;
    for (uint64_t finger = 0; finger < FINGERS; finger++) {
        const wh_probe_tables panels = panels_of(synthetic_markup(finger, MINUTIAE, 25));
        const int mate = screen(panels.panels, synthetic_print(finger, MINUTIAE));
        for (uint64_t other = FINGERS; other < FINGERS + FINGERS; other++)
            assert_true(screen(panels.panels, synthetic_print(other, MINUTIAE)) < mate);
        wh_aligned_free(panels.panels);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_few_minutiae_more_cost_no_further_panel),
        cmocka_unit_test(a_mark_screens_its_mate_above_non_mates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
