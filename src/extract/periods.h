/* How far apart fingers' ridges lie, in pixels at WHORL_PPI. */
#ifndef WH_EXTRACT_PERIODS_H
#define WH_EXTRACT_PERIODS_H

#include "extract/spacing.h"

#define WH_USUAL_PERIOD 9.3f
#define WH_LIKELY_PERIODS ((wh_period_range){7.5f, 11.5f})
#define WH_ADULT_PERIODS ((wh_period_range){6.2f, 13.7f})
#define WH_ANY_FINGERS_PERIODS ((wh_period_range){3.5f, 13.7f}) /* a newborn's are about 4.5 */

static inline bool wh_period_within(wh_period_range band, double period)
{
    return period >= band.shortest && period <= band.longest;
}

/* Cameras and screens state constants below what print scanners use. A larger value in Exif was
 * probably put there by somebody who knew. */
static inline bool wh_ppi_is_constant(whorl_ppi_origin origin, double ppi)
{
    const double least_scanned = 380;
    return origin == WHORL_PPI_NOMINAL && ppi < least_scanned;
}

/* What nearly all prints are scanned at. */
static inline bool wh_ppi_is_common(double ppi)
{
    return ppi == WHORL_PPI || ppi == 2 * WHORL_PPI;
}

#endif
