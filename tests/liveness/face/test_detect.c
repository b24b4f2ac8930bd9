/* With a cascade small enough to read: it sees a window that is dark above and bright below. */
#include "support/support.h"

#include <stdio.h>
#include <string.h>

#include "liveness/face/detect.h"

enum {
    WIDTH = 200,
    HEIGHT = 150,
    SIDE = 40,
};

static whorl_status parse(const char *type, const char *nodes, const char *patch,
                          wh_cascade **cascade)
{
    char xml[1024];
    snprintf(xml, sizeof xml,
             "<opencv_storage><cascade><featureType>%s</featureType><height>10</height>"
             "<width>10</width><stages><_><stageThreshold>0.5</stageThreshold><weakClassifiers><_>"
             "<internalNodes>%s</internalNodes><leafValues>0 1</leafValues></_></weakClassifiers>"
             "</_></stages><features><_><rects><_>0 0 10 10 -1.</_><_>%s 2.</_></rects></_>"
             "</features></cascade></opencv_storage>",
             type, nodes, patch);
    return wh_cascade_parse((wh_span){xml, strlen(xml)}, cascade, NULL);
}

static void faulty_cascades_are_refused(void **state)
{
    (void)state;
    wh_cascade *cascade;
    assert_int_equal(parse("LBP", "0 -1 0 1", "0 5 10 5", &cascade), WHORL_ERR_FORMAT);
    assert_int_equal(parse("HAAR<", "0 -1 0 1", "0 5 10 5", &cascade), WHORL_ERR_FORMAT);
    assert_int_equal(parse("HAAR", "0 -1 0 1", "0 5 10 6", &cascade), WHORL_ERR_DAMAGED);
    const char *const trees[] = {"0 -1 1 1", "0 -2 0 1", "1 -1 0 1", "0 -1 0", "0 -1 0 nan", ""};
    for (size_t i = 0; i < sizeof trees / sizeof *trees; i++)
        assert_int_equal(parse("HAAR", trees[i], "0 5 10 5", &cascade), WHORL_ERR_DAMAGED);
    assert_null(cascade);
}

/* A grey frame, with the pattern at `left` unless that is negative. */
static wh_box track_in(wh_face_track *track, int left)
{
    static uint8_t frame[HEIGHT][WIDTH];
    memset(frame, 128, sizeof frame);
    for (int y = 0; y < SIDE && left >= 0; y++)
        memset(&frame[50 + y][left], y < SIDE / 2 ? 0 : 255, SIDE);
    wh_box box;
    assert_ok(wh_track_face(track, (const uint8_t *)frame, WIDTH, HEIGHT, &box, NULL));
    return box;
}

static void assert_on_pattern(wh_box box, int left)
{
    assert_in_range(box.x + box.width / 2, left + SIDE / 4, left + 3 * SIDE / 4);
    assert_in_range(box.y + box.height / 2, 50 + SIDE / 4, 50 + 3 * SIDE / 4);
}

static void a_pattern_is_followed_lost_and_found_again(void **state)
{
    (void)state;
    wh_cascade *cascade;
    assert_ok(parse("HAAR", "0 -1 0 1.45", "0 5 10 5", &cascade));
    wh_face_track track = {.cascade = cascade};
    for (int left = 10; left < 50; left += 3)
        assert_on_pattern(track_in(&track, left), left);
    assert_int_equal(track_in(&track, -1).width, 0);
    wh_box box = {0};
    for (int frame = 0; frame < 10 && !box.width; frame++)
        box = track_in(&track, 150);
    assert_on_pattern(box, 150);
    wh_cascade_free(cascade);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faulty_cascades_are_refused),
        cmocka_unit_test(a_pattern_is_followed_lost_and_found_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
