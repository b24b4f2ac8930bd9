#include "support/support.h"

#include "index/sketcher.h"
#include "support/templates.h"

enum {
    CENTRE = 500,
};

static int spot_of(uint16_t cell)
{
    return cell / WH_SKETCH_STRIDE / WH_SKETCH_DIRECTIONS;
}

static int direction_of(uint16_t cell)
{
    return cell / WH_SKETCH_STRIDE % WH_SKETCH_DIRECTIONS;
}

static void a_neighbour_lands_in_the_cell_that_describes_it(void **state)
{
    (void)state;
    wh_random random = {1};
    whorl_template *features = random_template(&random, WHORL_MIN_MINUTIAE, 2);
    wh_minutia *minutiae = features->minutiae;
    for (int i = 2; i < WHORL_MIN_MINUTIAE; i++)
        minutiae[i].y = (int16_t)(CENTRE * i);
    for (int spot = 0; spot < WH_SKETCH_SPOTS; spot++) {
        const int direction = spot % WH_SKETCH_DIRECTIONS;
        minutiae[0] = (wh_minutia){.x = CENTRE, .y = CENTRE, .angle = (uint8_t)(37 * spot)};
        const wh_frame frame = wh_frame_of(&minutiae[0]);
        const wh_point at = wh_frame_leave(&frame, wh_sketch_spot_centre(spot));
        minutiae[1] = (wh_minutia){
            .x = (int16_t)wh_round(at.x),
            .y = (int16_t)wh_round(at.y),
            .angle = (uint8_t)(minutiae[0].angle + direction * WH_TURN / WH_SKETCH_DIRECTIONS)};
        uint32_t places[WHORL_MIN_MINUTIAE];
        wh_sketch sketches[WHORL_MIN_MINUTIAE];
        assert_true(wh_sketch_print(features, places, sketches, NULL));
        const uint16_t *cells = sketches[minutiae[1].y < CENTRE].cells;
        assert_int_equal(spot_of(cells[0]), spot);
        assert_int_equal(direction_of(cells[0]), direction);
        assert_int_equal(cells[1], WH_SKETCH_NO_CELL * WH_SKETCH_STRIDE);
    }
    whorl_template_free(features);
}

static void a_doubtful_neighbour_gives_way_to_sure_ones(void **state)
{
    (void)state;
    enum {
        COUNT = WH_SKETCH_NEIGHBOURS + 2
    };
    wh_random random = {1};
    whorl_template *features = random_template(&random, COUNT, 2);
    for (int i = 0; i < COUNT; i++)
        features->minutiae[i] = (wh_minutia){.y = (int16_t)(5 * i), .quality = WH_MAX_QUALITY};
    features->minutiae[1].angle = WH_HALF_TURN;
    uint32_t places[COUNT];
    wh_sketch sketches[COUNT];
    assert_true(wh_sketch_print(features, places, sketches, NULL));
    assert_int_equal(direction_of(sketches[0].cells[0]), WH_SKETCH_DIRECTIONS / 2);

    features->minutiae[1].quality = 10;
    assert_true(wh_sketch_print(features, places, sketches, NULL));
    for (int k = 0; k < WH_SKETCH_NEIGHBOURS; k++) {
        assert_true(spot_of(sketches[0].cells[k]) < WH_SKETCH_SPOTS);
        assert_int_equal(direction_of(sketches[0].cells[k]), 0);
    }
    whorl_template_free(features);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_neighbour_lands_in_the_cell_that_describes_it),
        cmocka_unit_test(a_doubtful_neighbour_gives_way_to_sure_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
