/* Synthetic prints, for demonstrations, tests and benchmarks. */
#ifndef WHORL_SYNTH_H
#define WHORL_SYNTH_H

#include "whorl/common.h"
#include "whorl/image.h"
#include "whorl/template.h"

WHORL_BEGIN

/* The whole finger `finger` of the population `seed`, with exactly `minutiae`
 * minutiae. The result depends on the arguments alone. */
whorl_status whorl_synth_template(uint64_t seed, uint64_t finger, int minutiae,
                                  whorl_template **result, whorl_error *error);

/* What a mark of that finger might show: `kept` neighbouring minutiae, turned by any angle,
 * distorted and jittered, a few of them false. */
whorl_status whorl_synth_markup(uint64_t seed, uint64_t finger, int minutiae, int kept,
                                whorl_template **result, whorl_error *error);

WHORL_END

#endif
