/* Running an image through the ridge network that train/ridge_net.py defines. */
#ifndef WH_ENHANCE_LEARNED_RIDGE_NET_H
#define WH_ENHANCE_LEARNED_RIDGE_NET_H

#include "nn/network.h"
#include "nn/tensor.h"
#include "whorl/enhance.h"

enum {
    WH_COARSE_STEP = 4, /* pixels to a side of a cell */
    WH_FINE_STEP = 2,
};

/* Directions are counter-clockwise on screen, and their vectors are shorter when unsure. */
enum {
    WH_FLOW_COS, /* of twice the ridges' direction */
    WH_FLOW_SIN,
    WH_LOG_PERIOD, /* relative to WH_USUAL_PERIOD */
    WH_PRESENCE,   /* the chance that ridges were left here */
    WH_CLARITY,    /* the expected correlation of the response with those ridges */
    WH_COARSE_CHANNELS,
};
#define WH_USUAL_PERIOD 9

enum {
    WH_RESPONSE, /* of the cell's four pixels, row by row: 1 on a dark crest, 0 when unsure */
    WH_HEAT = WH_RESPONSE + WH_FINE_STEP * WH_FINE_STEP,
    WH_HEAT_COS,
    WH_HEAT_SIN,
    WH_FINE_CHANNELS,
};

typedef struct wh_ridge_net_output {
    wh_tensor coarse, fine;
} wh_ridge_net_output;

/* The trained network, which is part of the library. */
whorl_status wh_ridge_network(wh_network *network, whorl_error *error);

/* The image is at WHORL_PPI. After a failure, too, the caller frees the output. */
whorl_status wh_ridge_net_infer(const wh_network *network, const whorl_image *image,
                                const whorl_enhance_options *options, wh_ridge_net_output *output,
                                whorl_error *error);
void wh_ridge_net_output_free(wh_ridge_net_output *output);

#endif
