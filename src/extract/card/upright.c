/* Whatever its pattern, a fingertip has arches at its top and level ridges at its base, which meet
 * at its sides. Three odd harmonics of the flow round its middle measure that. */
#include "extract/card/upright.h"

#include <complex.h>

#include "extract/card/cores.h"

static const double PARABOLA_WEIGHT = 0.5; /* less, since a whorl has parabolas both ways */

typedef struct finger {
    double complex middle, flow;
    int cells;
} finger;

static double complex flow_of(const wh_field *field, int cell)
{
    return field->flow_cos.values[cell] + field->flow_sin.values[cell] * I;
}

static double complex place_of(const wh_plane *plane, int cell)
{
    const int row = cell / plane->width;
    return cell % plane->width + row * I;
}

double wh_uprightness(const wh_field *field, const wh_plane *owners, double angle)
{
    finger fingers[WH_MAX_CORES + 1] = {0};
    const int area = owners->width * owners->height;
    for (int cell = 0; cell < area; cell++) {
        finger *sums = &fingers[(int)(owners->values[cell] * field->skin.values[cell])];
        *sums = (finger){sums->middle + place_of(owners, cell), sums->flow + flow_of(field, cell),
                         sums->cells + 1};
    }
    const double complex back = cexp(-angle * I);
    double sum = 0;
    int count = 0;
    for (int cell = 0; cell < area; cell++) {
        const finger *own = &fingers[(int)(owners->values[cell] * field->skin.values[cell])];
        if (own == fingers)
            continue;
        const double complex out =
            back * cexp(carg(place_of(owners, cell) - own->middle / own->cells) * I);
        const double complex flow = back * back * (flow_of(field, cell) - own->flow / own->cells);
        sum += cimag(flow * (out - conj(out * out * out) + PARABOLA_WEIGHT * conj(out)));
        count++;
    }
    return count ? sum / count : 0;
}
