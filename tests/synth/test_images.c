#include "support/support.h"

#include "image/image.h"
#include "synth/finger.h"
#include "template/template.h"

static int grow_finger(void **state)
{
    whorl_error error;
    return whorl_synth_finger_create(3, 1, (whorl_synth_finger **)state, &error) != WHORL_OK;
}

static int free_finger(void **state)
{
    whorl_synth_finger_free(*state);
    return 0;
}

static whorl_image *picture_of(void **state, whorl_synth_view view, uint32_t number)
{
    whorl_error error;
    whorl_image *image;
    assert_ok(whorl_synth_image(*state, view, number, &image, &error));
    return image;
}

static void the_master_is_white_exactly_outside_the_finger(void **state)
{
    whorl_image *master = picture_of(state, WHORL_SYNTH_MASTER, 0);
    int inside = 0;
    int dark = 0;
    for (int y = 0; y < master->height; y++) {
        for (int x = 0; x < master->width; x++) {
            const uint8_t grey = master->pixels[y * master->width + x];
            const float outline =
                wh_finger_outline(wh_finger_place(*state, (wh_xy){(float)x, (float)y}));
            assert_int_equal(grey == UINT8_MAX, outline > 1);
            inside += outline <= 1;
            dark += grey < 128;
        }
    }
    assert_in_range(100 * dark, 47 * inside, 53 * inside);
    whorl_image_free(master);
}

static void the_master_has_natural_ridges_and_minutiae(void **state)
{
    whorl_error error;
    whorl_image *master = picture_of(state, WHORL_SYNTH_MASTER, 0);
    whorl_template *features;
    const whorl_extract_options options = {.front_end = WHORL_FRONT_END_ADAPTIVE};
    assert_ok(whorl_extract(master, &options, &features, &error));
    int cells = 0;
    int periods = 0;
    for (int i = 0; i < features->map_columns * features->map_rows; i++) {
        cells += features->map[i].quality > 0;
        periods += features->map[i].quality > 0 ? features->map[i].period : 0;
    }
    assert_in_range(periods, 7.5 * WH_PERIOD_STEPS * cells, 11 * WH_PERIOD_STEPS * cells);
    assert_in_range(cells * WH_MAP_CELL * WH_MAP_CELL / features->minutia_count, 1500, 3200);
    whorl_template_free(features);
    whorl_image_free(master);
}

static void a_touch_depends_on_its_number_alone(void **state)
{
    for (whorl_synth_view view = WHORL_SYNTH_IMPRESSION; view <= WHORL_SYNTH_MARK; view++) {
        whorl_image *made[] = {picture_of(state, view, 0), picture_of(state, view, 1),
                               picture_of(state, view, 0)};
        assert_memory_not_equal(made[0]->pixels, made[1]->pixels, wh_image_area(made[0]));
        assert_memory_equal(made[0]->pixels, made[2]->pixels, wh_image_area(made[0]));
        for (size_t i = 0; i < 3; i++)
            whorl_image_free(made[i]);
    }
}

static void look_alikes_share_their_flow_but_not_their_ridges(void **state)
{
    (void)state;
    whorl_synth_finger *a;
    whorl_synth_finger *b;
    assert_ok(whorl_synth_look_alike_create(3, WHORL_PATTERN_LEFT_LOOP, 1, &a, NULL));
    assert_ok(whorl_synth_look_alike_create(3, WHORL_PATTERN_LEFT_LOOP, 2, &b, NULL));
    assert_int_equal(a->flow.pattern, WHORL_PATTERN_LEFT_LOOP);
    assert_memory_equal(&a->flow, &b->flow, sizeof a->flow);
    assert_true(a->period == b->period && a->unit == b->unit);
    float shared = 0;
    float own = 0;
    for (int y = 0; y < WH_MASTER_HEIGHT; y++) {
        for (int x = 0; x < WH_MASTER_WIDTH; x++) {
            shared += a->relief[y][x] * b->relief[y][x];
            own += wh_square(a->relief[y][x]);
        }
    }
    assert_true(fabsf(shared) < 0.3f * own);
    whorl_synth_finger_free(b);
    whorl_synth_finger_free(a);
    assert_int_equal(whorl_synth_look_alike_create(3, WHORL_PATTERN_WHORL + 1, 1, &a, NULL),
                     WHORL_ERR_ARGUMENT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(look_alikes_share_their_flow_but_not_their_ridges),
        cmocka_unit_test(the_master_is_white_exactly_outside_the_finger),
        cmocka_unit_test(the_master_has_natural_ridges_and_minutiae),
        cmocka_unit_test(a_touch_depends_on_its_number_alone),
    };
    return cmocka_run_group_tests(tests, grow_finger, free_finger);
}
