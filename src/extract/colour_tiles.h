/* The spectra of small squares of a colour image. A spectrum is linear in the pixels, so that of
 * any mix of the channels follows from these without another look at the image. */
#ifndef WH_EXTRACT_COLOUR_TILES_H
#define WH_EXTRACT_COLOUR_TILES_H

#include "whorl/raster.h"
#include "whorl/template.h"

enum {
    WH_RGB = 3,
    WH_TILE_SIDE = 32,
    WH_TILE_REACH = 9, /* the highest frequency kept, in cycles to a side */
    /* Half of the plane, in rows from -WH_TILE_REACH; the other half is its mirror image. */
    WH_TILE_COLUMNS = WH_TILE_REACH + 1,
    WH_TILE_BINS = (2 * WH_TILE_REACH + 1) * WH_TILE_COLUMNS,
};

typedef struct wh_colour_tile {
    float mean[WH_RGB];
    /* White noise of variance 1 has a power of about 1 in a bin; less in the lowest, which are
     * damped because shading does ridges little harm. */
    float real[WH_RGB][WH_TILE_BINS], imaginary[WH_RGB][WH_TILE_BINS];
} wh_colour_tile;

typedef struct wh_colour_tiles {
    wh_colour_tile *items; /* the caller frees them */
    size_t count;
} wh_colour_tiles;

static inline int wh_bin_across(int bin)
{
    return bin % WH_TILE_COLUMNS;
}

static inline int wh_bin_down(int bin)
{
    return bin / WH_TILE_COLUMNS - WH_TILE_REACH;
}

/* Those whose middles lie in the region, of the image made `shrink` times smaller. They overlap in
 * a small image and lie apart in a large one, so there are at most a few thousand. */
whorl_status wh_colour_tiles_of(const whorl_raster *colour, const whorl_region *region, int shrink,
                                wh_colour_tiles *tiles, whorl_error *error);

#endif
