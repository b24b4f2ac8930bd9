/* A face cut from a frame and scaled to the standard size, in full range. */
#ifndef WH_LIVENESS_FACE_CROP_H
#define WH_LIVENESS_FACE_CROP_H

#include "liveness/clip.h"
#include "liveness/face/detect.h"

/* The box must lie inside the frame. */
void wh_crop_luma(const whorl_frame *frame, wh_box box, uint8_t luma[WH_FACE_AREA]);

/* Cb, Cr, hue, saturation and value, given the crop's luma. False if the face has no colour. */
bool wh_crop_colours(const whorl_frame *frame, wh_box box, const uint8_t luma[WH_FACE_AREA],
                     uint8_t channels[WH_COLOUR_CHANNELS][WH_FACE_AREA]);

#endif
