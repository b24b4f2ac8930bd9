/* Resolutions as files state them. */
#ifndef WH_FORMATS_RESOLUTION_H
#define WH_FORMATS_RESOLUTION_H

#include <math.h>

#include "image/image.h"

/* Units of length, in inches. */
#define WH_NO_UNIT 0.0
#define WH_INCH 1.0
#define WH_CENTIMETRE (1 / 2.54)
#define WH_METRE (100 / 2.54)

/* Gives the image the resolution meant by `x` and `y` pixels to the unit: 197 to the centimetre is
 * 500 ppi. Without a unit it is 0. */
void wh_state_resolution(whorl_image *image, double x, double y, double unit);

/* The same, for one number. */
double wh_ppi_meant(double density, double unit);

/* The 72 and 96 that programs write when they know nothing lie below WHORL_MIN_PPI. */
static inline bool wh_ppi_believable(double ppi)
{
    return wh_check_ppi(ppi, NULL) == WHORL_OK;
}

/* Screens have up to three times 96. The few print scanners down there have 250 or 300. */
static inline bool wh_ppi_is_a_screens(double ppi)
{
    return round(ppi) < 250 || round(ppi) == 288;
}

/* The unit for which TIFF and Exif have this number. */
double wh_tiff_unit(unsigned code);

#endif
