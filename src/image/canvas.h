/* A colour picture with anti-aliased drawing. Pixel centres lie at whole coordinates, and whatever
 * falls outside is clipped. */
#ifndef WH_IMAGE_CANVAS_H
#define WH_IMAGE_CANVAS_H

#include "whorl/common.h"

enum {
    WH_CANVAS_CHANNELS = 3
};

typedef struct wh_colour {
    uint8_t red, green, blue;
    float opacity;
} wh_colour;

typedef struct wh_spot {
    float x, y;
} wh_spot;

typedef struct wh_line_segment {
    wh_spot from, to;
} wh_line_segment;

/* The pixels, or a window on them. */
typedef struct wh_canvas {
    uint8_t *pixels;
    int width, height;
    ptrdiff_t stride;
} wh_canvas;

whorl_status wh_canvas_create(int width, int height, wh_colour paper, wh_canvas *canvas,
                              whorl_error *error);
void wh_canvas_free(wh_canvas *canvas);

/* A part of the canvas, which must lie inside it, with an origin of its own. Not to be freed. */
wh_canvas wh_canvas_window(const wh_canvas *canvas, int left, int top, int width, int height);

/* Lays `colour` over a share `coverage` of one pixel. */
void wh_canvas_blend(const wh_canvas *canvas, int x, int y, wh_colour colour, float coverage);
void wh_canvas_fill(const wh_canvas *canvas, wh_colour colour);

/* Round-ended lines, drawn as one shape so that their joints are no darker. */
void wh_canvas_stroke(const wh_canvas *canvas, const wh_line_segment *segments, int count,
                      float width, wh_colour colour);
void wh_canvas_line(const wh_canvas *canvas, wh_spot from, wh_spot to, float width,
                    wh_colour colour);
void wh_canvas_circle(const wh_canvas *canvas, wh_spot centre, float radius, float width,
                      wh_colour colour);

#endif
