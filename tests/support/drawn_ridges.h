/* Ridges drawn from a formula, so that their period, flow and minutiae are known exactly. */
#ifndef WH_SUPPORT_DRAWN_RIDGES_H
#define WH_SUPPORT_DRAWN_RIDGES_H

#include "enhance/ridges.h"

/* Each turn of the phase around a point adds one ridge there. */
typedef struct planted_minutia {
    float x, y;
    int turn; /* 1 or -1: the side on which the extra ridge lies */
} planted_minutia;

/* Concentric arcs; a distant centre makes them straight. Lengths are at WHORL_PPI. */
typedef struct ridge_drawing {
    int side;
    float centre_x, centre_y;
    float period;
    float phase; /* radians; as it grows, endings become forks and back */
    float noise; /* standard deviation, in amplitudes */
    const planted_minutia *minutiae;
    size_t minutia_count;
} ridge_drawing;

/* Straight ridges that run at `flow` radians. */
ridge_drawing straight_ridges(int side, float period, float flow);

/* Curved ridges of period 9 with six minutiae, in a square of 256. */
ridge_drawing planted_print(void);

whorl_image *draw_ridges(const ridge_drawing *drawing, double ppi);

/* Radians: the ridges' direction at a point, and a planted minutia's own. */
float drawn_flow(const ridge_drawing *drawing, float x, float y);
float planted_direction(const ridge_drawing *drawing, size_t number);

/* What a perfect front end would make of the drawing. */
wh_ridges ideal_ridges(const ridge_drawing *drawing);

void fill_box(wh_plane *plane, int left, int top, int width, int height, float value);

#endif
