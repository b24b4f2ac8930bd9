/* Measuring accuracy. Rates run from 0 to 1. */
#ifndef WHORL_EVAL_H
#define WHORL_EVAL_H

#include "whorl/common.h"
#include "whorl/match.h"

WHORL_BEGIN

/* Which enrolled ids are the mates of which probes: a table with the columns `probe` and `mate`,
 * as a spreadsheet saves it. Either may be written as a file's path. */
typedef struct whorl_truth whorl_truth;

whorl_status whorl_truth_read(const char *path, whorl_truth **truth, whorl_error *error);
void whorl_truth_free(whorl_truth *truth);

/* `probe` is a file name without its extension. */
bool whorl_truth_has_mate(const whorl_truth *truth, const char *probe);
bool whorl_truth_is_mate(const whorl_truth *truth, const char *probe, const char *id);

typedef struct whorl_id_test {
    bool (*accepts)(void *user, const char *id); /* NULL accepts all */
    void *user;
} whorl_id_test;

/* Tries each id that the probe's mates could stand for, until one is accepted. */
bool whorl_truth_any_mate(const whorl_truth *truth, const char *probe, whorl_id_test test);

/* One comparison whose right answer is known. */
typedef struct whorl_trial {
    double score;
    bool mated;
} whorl_trial;

/* The rank of the best mate among one probe's candidates, best first; it loses every tie. 0 if
 * there is none, or if the list was `cut_short` in the middle of that tie. */
size_t whorl_mate_rank(const whorl_trial *candidates, size_t count, bool cut_short);

/* The cumulative match characteristic: rates[i] becomes the share of the probes whose rank is
 * from 1 to i + 1. Rank 0 is a miss. */
void whorl_cmc(const size_t *ranks, size_t probe_count, double *rates, size_t rate_count);

/* Scores the count * (count - 1) / 2 pairs (1, 0), (2, 0), (2, 1), (3, 0)... into `trials`, the
 * earlier print being the probe. A NULL print was refused, and its pairs score minus infinity.
 * `threads` is 0 for every core; `progress` may be NULL. */
whorl_status whorl_score_pairs(const whorl_template *const *prints, size_t count,
                               const whorl_probe_options *options, int threads,
                               const whorl_progress *progress, whorl_trial *trials,
                               whorl_error *error);

/* The errors made by accepting scores of at least `threshold`. */
typedef struct whorl_det_point {
    double threshold;
    double fmr, fnmr;
} whorl_det_point;

/* The detection error trade-off. */
typedef struct whorl_det {
    size_t mated, unmated;
    double eer;                       /* interpolated between the two nearest thresholds */
    double fmr100, fmr1000, zero_fmr; /* the least FNMR with an FMR of at most 1%, 0.1% and 0 */
    size_t point_count;
    const whorl_det_point *points; /* from rejecting everything to accepting everything */
} whorl_det;

/* Sorts the trials, which must be of both kinds. */
whorl_status whorl_det_create(whorl_trial *trials, size_t count, whorl_det **det,
                              whorl_error *error);
void whorl_det_free(whorl_det *det);

/* The two curves, as SVG. */
whorl_status whorl_plot_cmc(const double *rates, size_t rate_count, size_t probe_count,
                            const char *path, whorl_error *error);
whorl_status whorl_plot_det(const whorl_det *det, const char *path, whorl_error *error);

WHORL_END

#endif
