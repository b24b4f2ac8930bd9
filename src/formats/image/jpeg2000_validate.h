/* A look through a JPEG 2000 file before OpenJPEG, which allocates whatever the headers ask for. */
#ifndef WH_FORMATS_IMAGE_JPEG2000_VALIDATE_H
#define WH_FORMATS_IMAGE_JPEG2000_VALIDATE_H

#include "formats/format.h"
#include "image/image.h"

#define WH_JP2_SIGNATURE "\0\0\0\x0CjP  "
#define WH_J2K_SIGNATURE "\xFF\x4F\xFF\x51"

enum {
    WH_JPEG2000_MAX_COMPONENTS = 4
};

/* Refuses a file that is cut short or past a limit. Otherwise makes a black image of its size and
 * resolution. Free the image even on failure. */
whorl_status wh_jpeg2000_validate(wh_span file, whorl_image **image, whorl_error *error);

static inline whorl_status wh_jpeg2000_damaged(const char *cause, whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_DAMAGED, "damaged JPEG 2000: %s", cause);
}

#endif
