/* Ridges or valleys, thinned to lines one pixel wide. */
#ifndef WH_EXTRACT_SKELETON_H
#define WH_EXTRACT_SKELETON_H

#include "enhance/ridges.h"
#include "extract/thinning.h"

/* The sign of the response on each. */
typedef enum wh_polarity {
    WH_VALLEYS = -1,
    WH_RIDGES = 1
} wh_polarity;

enum {
    WH_NEIGHBOURS = 8
};

/* Pixel (x, y) has the number y * pitch + x. Those on the image's edge are never set. */
typedef struct wh_skeleton {
    wh_polarity polarity;
    int width, height, pitch;
    wh_bitmap lines;
    wh_bitmap tips;            /* the pixels that one line leaves */
    uint64_t *words;           /* of both */
    int around[WH_NEIGHBOURS]; /* from a pixel to its neighbours: east first, counter-clockwise */
} wh_skeleton;

/* After a failure, too, the caller frees the skeleton. */
whorl_status wh_skeleton_find(const wh_plane *response, wh_polarity polarity, wh_skeleton *skeleton,
                              whorl_error *error);
void wh_skeleton_free(wh_skeleton *skeleton);

static inline bool wh_skeleton_has(const wh_skeleton *skeleton, int pixel)
{
    return skeleton->lines.words[(unsigned)pixel / WH_WORD_BITS] >> (unsigned)pixel % WH_WORD_BITS &
           1;
}

/* How many lines leave a pixel: 1 at a tip, 2 along a line, more at a junction. */
int wh_skeleton_branches(const wh_skeleton *skeleton, int pixel);

#endif
