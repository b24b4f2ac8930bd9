#include "match/score.h"

#include "base/numeric.h"
#include "match/fitted.h"

/* The sizes that the tail was fitted on. Beyond them it keeps its shape, and moves only because a
 * print of twice the size offers twice the chances. */
static const float MIN_FITTED_SIZE = 0.7f;
static const float MAX_FITTED_SIZE = 4;

static const float STEPS_PER_NAT = 10 * WH_SCORE_STEPS / (float)WH_LN_10;
static const float LINEAR_FROM = 20; /* nats; there log(1 + exp x) is x */

/* Far below anything that could be measured. */
static const double MIN_FMR = 1e-15;

const wh_score_model *wh_score_model_for(bool probe_has_map, bool print_has_map)
{
    return &WH_FITTED_MODELS[2 * probe_has_map + print_has_map];
}

/* By way of double: log1pf rounds differently on x86 and on Arm. */
static float log_one_plus(float value)
{
    return (float)log1p((double)value);
}

float wh_print_size(const whorl_template *features)
{
    return log_one_plus(wh_trusted_minutiae(features));
}

static float at_sizes(wh_by_size line, float probe_size, float print_size)
{
    return line.base + line.per_probe * wh_clampf(probe_size, MIN_FITTED_SIZE, MAX_FITTED_SIZE) +
           line.per_print * wh_clampf(print_size, MIN_FITTED_SIZE, MAX_FITTED_SIZE);
}

int wh_calibrate(const wh_score_model *model, float weight, float probe_size, float print_size)
{
    const float middle = at_sizes(model->middle, probe_size, print_size);
    const float scale = expf(at_sizes(model->log_scale, probe_size, print_size));
    const float extra_chances = wh_maxf(wh_maxf(probe_size, print_size) - MAX_FITTED_SIZE, 0);
    const float log_odds = (weight - middle) / scale - extra_chances;
    const float nats = log_odds > LINEAR_FROM ? log_odds : log_one_plus(expf(log_odds));
    return (int)ceilf(nats * STEPS_PER_NAT);
}

double wh_false_match_rate(int score)
{
    return fmax(exp(-score / (double)STEPS_PER_NAT), MIN_FMR);
}
