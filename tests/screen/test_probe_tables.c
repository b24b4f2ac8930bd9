#include "support/support.h"

#include "base/cpu.h"
#include "index/sketcher.h"
#include "screen/probe_tables.h"
#include "screen/refinement.h"
#include "support/templates.h"

enum {
    MINUTIAE = 100,
    FINGERS = 20,
    NON_MATES = 500,
};

static wh_probe_tables panels_of(whorl_template *features, wh_screen_basis basis)
{
    whorl_probe *probe = probe_of(features);
    wh_probe_tables panels;
    assert_true(wh_probe_tables_init(&panels, probe, basis));
    whorl_probe_free(probe);
    whorl_template_free(features);
    return panels;
}

typedef struct sketched {
    uint64_t first[2];
    uint32_t places[MINUTIAE];
    wh_sketch sketches[MINUTIAE];
    wh_code codes[MINUTIAE];
} sketched;

/* It frees the template. */
static wh_sketches sketch(whorl_template *features, sketched *room)
{
    *room = (sketched){.first = {0, (uint64_t)features->minutia_count}};
    assert_true(wh_sketch_print(features, room->places, room->sketches, room->codes));
    whorl_template_free(features);
    return (wh_sketches){1, room->first, room->places, room->sketches, room->codes, NULL};
}

static int screen(const wh_panel *panel, whorl_template *features)
{
    sketched room;
    const wh_sketches print = sketch(features, &room);
    return wh_screen_print(wh_screen_kernels_for(0), panel, &print, 0).votes;
}

static void a_few_minutiae_more_cost_no_further_panel(void **state)
{
    (void)state;
    static const int cases[][2] = {{4, 1}, {34, 1}, {40, 1}, {41, 2}, {73, 3}, {500, 4}};
    for (size_t i = 0; i < WH_COUNT(cases); i++) {
        wh_probe_tables panels = panels_of(synthetic_print(i, cases[i][0]), WH_BY_SKETCHES);
        assert_int_equal(panels.count, cases[i][1]);
        wh_probe_tables_free(&panels);
    }
}

static void a_mark_screens_its_mate_above_non_mates(void **state)
{
    (void)state;
    for (uint64_t finger = 0; finger < FINGERS; finger++) {
        wh_probe_tables panels = panels_of(synthetic_markup(finger, MINUTIAE, 25), WH_BY_SKETCHES);
        const int mate = screen(panels.panels, synthetic_print(finger, MINUTIAE));
        for (uint64_t other = FINGERS; other < FINGERS + FINGERS; other++)
            assert_true(screen(panels.panels, synthetic_print(other, MINUTIAE)) < mate);
        wh_probe_tables_free(&panels);
    }
}

static whorl_template *embedded_print(uint64_t finger, uint64_t embeddings)
{
    return with_random_embeddings(&(wh_random){embeddings}, synthetic_print(finger, 8));
}

static void codes_count_only_in_place_and_where_the_probe_shows_skin(void **state)
{
    (void)state;
    wh_probe_tables panels = panels_of(embedded_print(1, 1), WH_BY_CODES);
    const int mate = screen(panels.panels, embedded_print(1, 1));
    assert_true(mate < WH_MAX_PANEL_SCORE);
    assert_true(screen(panels.panels, embedded_print(1, 2)) < mate / 4);
    assert_true(screen(panels.panels, embedded_print(2, 1)) < mate * 2 / 3);

    whorl_template *changed = embedded_print(1, 1);
    for (int i = 0; i < changed->minutia_count; i++)
        for (int cell = 0; cell < WH_EMBEDDING_CELLS; cell++)
            if (changed->embeddings[i].weights[cell] <= WH_FULL_CELL_WEIGHT / 5)
                changed->embeddings[i].bits[cell][0] ^= UINT8_MAX;
    assert_int_equal(screen(panels.panels, changed), mate);
    wh_probe_tables_free(&panels);
}

/* A stretch costs a mate many of its votes, which are for a rigid alignment. */
static void refinement_lifts_stretched_mates(void **state)
{
    (void)state;
    const wh_screen_kernels kernels = wh_screen_kernels_for(wh_cpu_features());
    static sketched rooms[NON_MATES];
    wh_sketches prints[NON_MATES];
    for (uint64_t finger = 0; finger < NON_MATES; finger++)
        prints[finger] = sketch(synthetic_print(finger, MINUTIAE), &rooms[finger]);
    int screened_ahead = 0, refined_ahead = 0;
    for (size_t mate = 0; mate < 2 * FINGERS; mate++) {
        whorl_template *mark = synthetic_markup(mate, MINUTIAE, 8);
        for (int i = 0; i < mark->minutia_count; i++)
            mark->minutiae[i].x += mark->minutiae[i].x / 5;
        whorl_probe *probe = probe_of(mark);
        wh_probe_tables panels = panels_of(mark, WH_BY_SKETCHES);
        wh_lane_grid grid;
        assert_true(wh_lane_grid_init(&grid, probe, panels.panels));
        int screened[NON_MATES], refined[NON_MATES];
        for (size_t i = 0; i < NON_MATES; i++) {
            const wh_anchor anchor = wh_screen_print(kernels, panels.panels, &prints[i], 0);
            screened[i] = anchor.votes;
            refined[i] = wh_refine_print(&grid, &(wh_refined_print){.sketches = prints[i]}, anchor);
        }
        for (size_t i = 0; i < NON_MATES; i++) {
            screened_ahead += screened[i] > screened[mate];
            refined_ahead += refined[i] > refined[mate];
        }
        free(grid.cells);
        wh_probe_tables_free(&panels);
        whorl_probe_free(probe);
    }
    assert_true(2 * refined_ahead < screened_ahead);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_few_minutiae_more_cost_no_further_panel),
        cmocka_unit_test(a_mark_screens_its_mate_above_non_mates),
        cmocka_unit_test(codes_count_only_in_place_and_where_the_probe_shows_skin),
        cmocka_unit_test(refinement_lifts_stretched_mates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
