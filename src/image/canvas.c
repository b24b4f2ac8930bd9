#include "image/canvas.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/numeric.h"

typedef struct pixel_box {
    int left, top, right, bottom; /* all inclusive */
} pixel_box;

whorl_status wh_canvas_create(int width, int height, wh_colour paper, wh_canvas *canvas,
                              whorl_error *error)
{
    const size_t stride = (size_t)width * WH_CANVAS_CHANNELS;
    *canvas = (wh_canvas){calloc((size_t)height, stride), width, height, (ptrdiff_t)stride};
    if (!canvas->pixels)
        return wh_fail_memory(error);
    wh_canvas_fill(canvas, paper);
    return WHORL_OK;
}

void wh_canvas_free(wh_canvas *canvas)
{
    free(canvas->pixels);
    *canvas = (wh_canvas){0};
}

static uint8_t *pixel_at(const wh_canvas *canvas, ptrdiff_t x, ptrdiff_t y)
{
    return canvas->pixels + y * canvas->stride + x * WH_CANVAS_CHANNELS;
}

wh_canvas wh_canvas_window(const wh_canvas *canvas, int left, int top, int width, int height)
{
    return (wh_canvas){pixel_at(canvas, left, top), width, height, canvas->stride};
}

void wh_canvas_blend(const wh_canvas *canvas, int x, int y, wh_colour colour, float coverage)
{
    if (coverage <= 0 || x < 0 || y < 0 || x >= canvas->width || y >= canvas->height)
        return;
    const float share = colour.opacity * wh_minf(coverage, 1);
    const uint8_t paint[WH_CANVAS_CHANNELS] = {colour.red, colour.green, colour.blue};
    uint8_t *pixel = pixel_at(canvas, x, y);
    for (int i = 0; i < WH_CANVAS_CHANNELS; i++)
        pixel[i] = (uint8_t)(pixel[i] + wh_round(share * (float)(paint[i] - pixel[i])));
}

void wh_canvas_fill(const wh_canvas *canvas, wh_colour colour)
{
    for (int y = 0; y < canvas->height; y++)
        for (int x = 0; x < canvas->width; x++)
            wh_canvas_blend(canvas, x, y, colour, 1);
}

/* Grows `box` to hold the canvas's pixels within `reach` of `spot`. */
static void include(pixel_box *box, const wh_canvas *canvas, wh_spot spot, float reach)
{
    box->left = wh_max(wh_min(box->left, wh_round(spot.x - reach) - 1), 0);
    box->top = wh_max(wh_min(box->top, wh_round(spot.y - reach) - 1), 0);
    box->right = wh_min(wh_max(box->right, wh_round(spot.x + reach) + 1), canvas->width - 1);
    box->bottom = wh_min(wh_max(box->bottom, wh_round(spot.y + reach) + 1), canvas->height - 1);
}

static float distance_to(const wh_line_segment *segment, float x, float y)
{
    const float dx = segment->to.x - segment->from.x;
    const float dy = segment->to.y - segment->from.y;
    const float length_squared = dx * dx + dy * dy;
    x -= segment->from.x;
    y -= segment->from.y;
    const float along =
        length_squared > 0 ? wh_clampf((x * dx + y * dy) / length_squared, 0, 1) : 0;
    return sqrtf(wh_square(x - along * dx) + wh_square(y - along * dy));
}

/* Paints what lies at `radius` from the segments, give or take half of `width`. */
static void trace(const wh_canvas *canvas, const wh_line_segment *segments, int count, float radius,
                  float width, wh_colour colour)
{
    pixel_box box = {canvas->width, canvas->height, -1, -1};
    for (int i = 0; i < count; i++) {
        include(&box, canvas, segments[i].from, radius + width / 2);
        include(&box, canvas, segments[i].to, radius + width / 2);
    }
    for (int y = box.top; y <= box.bottom; y++) {
        for (int x = box.left; x <= box.right; x++) {
            float distance = INFINITY;
            for (int i = 0; i < count; i++)
                distance = wh_minf(distance, distance_to(&segments[i], (float)x, (float)y));
            wh_canvas_blend(canvas, x, y, colour, (width + 1) / 2 - fabsf(distance - radius));
        }
    }
}

void wh_canvas_stroke(const wh_canvas *canvas, const wh_line_segment *segments, int count,
                      float width, wh_colour colour)
{
    trace(canvas, segments, count, 0, width, colour);
}

void wh_canvas_line(const wh_canvas *canvas, wh_spot from, wh_spot to, float width,
                    wh_colour colour)
{
    trace(canvas, &(wh_line_segment){from, to}, 1, 0, width, colour);
}

void wh_canvas_circle(const wh_canvas *canvas, wh_spot centre, float radius, float width,
                      wh_colour colour)
{
    trace(canvas, &(wh_line_segment){centre, centre}, 1, radius, width, colour);
}
