#include "base/numeric.h"
#include "image/stroke_font.h"
#include "support/support.h"

static const wh_colour BLACK = {0, 0, 0, 1};
static const wh_colour WHITE = {255, 255, 255, 1};

/* The area painted white, in pixels. The canvas is wiped afterwards. */
static float take_paint(const wh_canvas *canvas)
{
    float area = 0;
    for (ptrdiff_t i = 0; i < canvas->height * canvas->stride; i += WH_CANVAS_CHANNELS)
        area += (float)canvas->pixels[i] / 255;
    wh_canvas_fill(canvas, BLACK);
    return area;
}

static void shapes_cover_their_true_area(void **state)
{
    (void)state;
    wh_canvas canvas;
    assert_ok(wh_canvas_create(60, 60, BLACK, &canvas, NULL));
    wh_canvas_line(&canvas, (wh_spot){10.3f, 10}, (wh_spot){40.3f, 50}, 2, WHITE);
    assert_float_equal(take_paint(&canvas), 50 * 2 + WH_PI, 1);
    wh_canvas_circle(&canvas, (wh_spot){30.2f, 29.6f}, 20, 1.5f, WHITE);
    assert_float_equal(take_paint(&canvas), 2 * WH_PI * 20 * 1.5f, 1);
    const wh_canvas window = wh_canvas_window(&canvas, 5, 5, 10, 20);
    wh_canvas_line(&window, (wh_spot){-900, 0}, (wh_spot){900, 0}, 100, WHITE);
    assert_float_equal(take_paint(&canvas), 200, 0.01);
    wh_canvas_free(&canvas);
}

static void every_glyph_shows_and_keeps_to_its_width(void **state)
{
    (void)state;
    wh_canvas canvas;
    assert_ok(wh_canvas_create(40, 40, BLACK, &canvas, NULL));
    for (const char *letter = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ.-+*"; *letter; letter++) {
        const char text[] = {*letter, '\0'};
        wh_canvas_text(&canvas, (wh_spot){5, 20}, text, 20, WHITE);
        const float whole = take_paint(&canvas);
        const wh_canvas box =
            wh_canvas_window(&canvas, 0, 0, 8 + wh_round(wh_text_width(text, 20)), 40);
        wh_canvas_text(&box, (wh_spot){5, 20}, text, 20, WHITE);
        assert_true(whole > 5);
        assert_float_equal(take_paint(&canvas), whole, 0.01);
    }
    wh_canvas_free(&canvas);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_cover_their_true_area),
        cmocka_unit_test(every_glyph_shows_and_keeps_to_its_width),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
