#include "match/fmr.h"

#include <math.h>

#include "base/numeric.h"
#include "match/score.h"

static const double STEPS_PER_NAT = 10 * WH_SCORE_STEPS / WH_LN_10;

/* Below this, the chance of any of n tries is n times that of one. */
static const double NEGLIGIBLE = 1e-100;

double wh_fmr_of_score(int score)
{
    return exp(-score / STEPS_PER_NAT);
}

double wh_fmr_of_any(double chance, size_t tries)
{
    return -expm1((double)tries * log1p(-chance));
}

int wh_score_best_of(int score, size_t tries)
{
    const double chance = fmax(wh_fmr_of_score(score), NEGLIGIBLE);
    return score - (int)lround(log(wh_fmr_of_any(chance, tries) / chance) * STEPS_PER_NAT);
}

/* A non-mate's scores are exponential, so their sum has the tail exp(-x) sum(x^j / j!, j < count).
 */
int wh_score_jointly(int sum, size_t count)
{
    double term = 1;
    double series = 1;
    for (size_t j = 1; j < count; j++) {
        term *= sum / STEPS_PER_NAT / (double)j;
        series += term;
    }
    return sum - (int)lround(log(series) * STEPS_PER_NAT);
}
