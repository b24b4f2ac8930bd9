#include "formats/resolution.h"

#include <math.h>

static const double NOMINAL_STEP = 50;    /* scanners are set to multiples of this */
static const double NOMINAL_SLACK = 1e-3; /* what a chain of conversions loses, as a fraction */

double wh_ppi_meant(double density, double unit)
{
    if (unit == WH_NO_UNIT)
        return 0;
    const double ppi = density / unit;
    const double nominal = round(ppi / NOMINAL_STEP) * NOMINAL_STEP;
    if (fabs(ppi - nominal) < fmax(1 / unit, nominal * NOMINAL_SLACK))
        return nominal;
    return fabs(ppi - round(ppi)) < 1 / WH_METRE ? round(ppi) : ppi;
}

void wh_state_resolution(whorl_image *image, double x, double y, double unit)
{
    image->ppi_x = wh_ppi_meant(x, unit);
    image->ppi_y = wh_ppi_meant(y, unit);
}

double wh_tiff_unit(unsigned code)
{
    static const double units[] = {[2] = WH_INCH, [3] = WH_CENTIMETRE};
    return code < sizeof units / sizeof *units ? units[code] : WH_NO_UNIT;
}
