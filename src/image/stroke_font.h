/* A stroke font, so that pictures need no font file: digits, capitals, ". - +", and a degree sign
 * written "*". */
#ifndef WH_IMAGE_STROKE_FONT_H
#define WH_IMAGE_STROKE_FONT_H

#include "image/canvas.h"

float wh_text_width(const char *text, float height);

/* `start` is the middle of the text's left edge. Other characters leave a space. */
void wh_canvas_text(const wh_canvas *canvas, wh_spot start, const char *text, float height,
                    wh_colour colour);

#endif
