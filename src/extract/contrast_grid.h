/* How strongly the image shows the ridges that a front end found, in each cell of the map. */
#ifndef WH_EXTRACT_CONTRAST_GRID_H
#define WH_EXTRACT_CONTRAST_GRID_H

#include "enhance/ridges.h"

/* Sums over pixels of squares and products, each about its cell's mean, so shading adds nothing. */
typedef struct wh_contrast {
    float pixels, grey, response, product;
} wh_contrast;

typedef struct wh_contrast_grid {
    wh_contrast *cells; /* for the caller to free */
    int columns, rows;
} wh_contrast_grid;

/* The image is the one in which the ridges were found. */
whorl_status wh_measure_contrast(const whorl_image *image, const wh_ridges *ridges,
                                 wh_contrast_grid *grid, whorl_error *error);

static inline void wh_add_contrast(wh_contrast *sum, wh_contrast more)
{
    *sum = (wh_contrast){sum->pixels + more.pixels, sum->grey + more.grey,
                         sum->response + more.response, sum->product + more.product};
}

/* A cell with its neighbours, since a wide valley can fill one. */
wh_contrast wh_contrast_around(const wh_contrast_grid *grid, int cell);

/* Takes a cell of the grid out of the mask and the response. */
void wh_erase_cell(const wh_contrast_grid *grid, int cell, wh_ridges *ridges);

#endif
