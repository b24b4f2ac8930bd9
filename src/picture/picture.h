/* The inside of a picture. */
#ifndef WH_PICTURE_PICTURE_H
#define WH_PICTURE_PICTURE_H

#include "base/error.h"
#include "image/raster.h"
#include "whorl/picture.h"

struct whorl_picture {
    whorl_picture_info info; /* but for what follows from the samples */
    whorl_raster samples;    /* of the area, in 8 or 16 bits */
    unsigned white;          /* no sample is above it */
};

/* The whole of a print's samples. It borrows them, and so is not to be freed. */
whorl_picture wh_picture_of(const whorl_raster *samples, const whorl_print *print);

/* Black, in 16 bits, on the area of `model`. */
whorl_status wh_picture_new(const whorl_picture *model, int channels, whorl_picture **picture,
                            whorl_error *error);

/* What the picture has within `box`, borrowed likewise. WHORL_ERR_ARGUMENT if that is nothing. */
whorl_status wh_picture_part(const whorl_picture *picture, whorl_box box, whorl_picture *part,
                             whorl_error *error);
whorl_status wh_picture_copy(const whorl_picture *picture, whorl_picture **copy,
                             whorl_error *error);

#endif
