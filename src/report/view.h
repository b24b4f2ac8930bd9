/* One print shown on a canvas: what the overlay and the match picture share. */
#ifndef WH_REPORT_VIEW_H
#define WH_REPORT_VIEW_H

#include "image/canvas.h"
#include "template/template.h"
#include "whorl/report.h"

#define WH_PAPER ((wh_colour){255, 255, 255, 1})

typedef struct wh_view {
    whorl_pictured_print print;
    wh_canvas canvas;
    wh_spot anchor; /* a point of the template... */
    wh_spot target; /* ...and where on the canvas it lands */
    float scale;    /* canvas pixels to a template pixel */
    float turn;     /* radians, counter-clockwise on screen */
    bool mirrored;  /* flipped left to right about the anchor, before it is turned */
} wh_view;

typedef struct wh_bounds {
    float left, top, right, bottom;
} wh_bounds;

void wh_bounds_include(wh_bounds *box, wh_spot spot, float reach);

wh_spot wh_step_from(wh_spot from, float radians, float length);

/* Where on the canvas a point or a minutia of the template lies, and which way that points. */
wh_spot wh_view_place(const wh_view *view, wh_spot spot);
wh_spot wh_view_minutia(const wh_view *view, int number);
float wh_view_direction(const wh_view *view, int number);

/* The point of the template that lies at a point of the canvas. */
wh_spot wh_view_source(const wh_view *view, wh_spot spot);

/* A dash along the ridges of the map's cell at this point of the template, in `ends`; false where
 * there are none. */
bool wh_view_flow(const wh_view *view, int x, int y, float reach, wh_spot ends[2]);

/* The size of the print's image at WHORL_PPI. There must be one. */
wh_spot wh_image_extent(whorl_pictured_print print);

/* The image, in greys against which colours stand out; without one, the ridge flow if known. */
whorl_status wh_view_draw_ground(const wh_view *view, whorl_error *error);

/* A ring with a tick in the minutia's direction, edged with white to part it from the ridges. */
void wh_view_draw_minutia(const wh_view *view, int number, float radius, wh_colour colour);

/* Writes the canvas as PNG if its drawing ended in WHORL_OK, and frees it either way. */
whorl_status wh_save_canvas(wh_canvas *canvas, whorl_status drawn, const char *path,
                            whorl_error *error);

#endif
