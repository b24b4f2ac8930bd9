#include "match/score.h"

#include "base/numeric.h"
#include "match/fitted.h"

static const float STEPS_PER_NAT = 10 * WH_SCORE_STEPS / (float)WH_LN_10;

/* Far below anything that could be measured. */
static const double MIN_FMR = 1e-15;

const float *wh_term_weights(wh_content probe, wh_content print)
{
    if (probe == WH_WITH_EMBEDDINGS && print == WH_WITH_EMBEDDINGS)
        return WH_FITTED_WEIGHTS[WH_SCORE_MODELS - 1];
    return WH_FITTED_WEIGHTS[2 * (probe >= WH_WITH_MAP) + (print >= WH_WITH_MAP)];
}

/* A hyperbola. It follows large weights, and nears 0 so slowly that weak ones keep their order. */
int wh_calibrate(float weight)
{
    if (isinf(weight))
        return 0;
    const float nats = weight / 2 + sqrtf(wh_square(weight / 2) + 1);
    return (int)ceilf(nats * STEPS_PER_NAT);
}

double wh_false_match_rate(int score)
{
    return fmax(exp(-score / (double)STEPS_PER_NAT), MIN_FMR);
}
