/* A mark deserves more than one look. */
#ifndef WH_ENHANCE_LOOKS_H
#define WH_ENHANCE_LOOKS_H

#include "enhance/answer.h"

/* As wh_ask_network, but averaged with the answer for the transposed image. */
whorl_status wh_study_mark(const wh_network *network, const whorl_image *image,
                           const whorl_enhance_options *options, wh_answer *answer,
                           whorl_error *error);

#endif
