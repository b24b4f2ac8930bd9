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

/* The same in another encoding than UTF-8; see whorl_text_decode. */
whorl_status whorl_truth_read_as(const char *path, const char *encoding, whorl_truth **truth,
                                 whorl_error *error);
void whorl_truth_free(whorl_truth *truth);

/* `probe` is a file's name; its folder and extension do not count. */
bool whorl_truth_has_mate(const whorl_truth *truth, const char *probe);
bool whorl_truth_is_mate(const whorl_truth *truth, const char *probe, const char *id);

typedef struct whorl_id_test {
    bool (*accepts)(void *user, const char *id); /* NULL accepts all */
    void *user;
} whorl_id_test;

/* Tries each id that the probe's mates could stand for, until one is accepted. */
bool whorl_truth_any_mate(const whorl_truth *truth, const char *probe, whorl_id_test test);

/* Each probe once, as the file writes it, and then NULL. `*cursor` starts at 0. */
const char *whorl_truth_next_probe(const whorl_truth *truth, size_t *cursor);

/* The cursor at which that call gives `probe`, which must have a mate. */
size_t whorl_truth_place(const whorl_truth *truth, const char *probe);

/* Any matcher's results: a table with the columns `probe`, `id` and `score`, as a spreadsheet
 * saves it. `whorl eval identify` adds `search`, `position`, `hit` and `mate_enrolled`. */
typedef struct whorl_score {
    const char *probe, *id; /* a print's path is cut down to its name; the id may be empty */
    double score;           /* higher is better; minus infinity where the comparison failed */
    uint32_t line;          /* of the file */
    uint32_t search;        /* tells apart searches for probes of one name; 0 if not given */
    uint32_t position;
    bool hit;           /* the id is a mate; only if the table `has_hits` */
    bool mate_enrolled; /* true if not given */
} whorl_score;

typedef struct whorl_scores {
    size_t count;
    const whorl_score *rows; /* by search, then probe, then falling score */
    bool has_hits;
    bool lists_searches; /* each search has its number and a row, even one that failed */
    bool has_fmrs;       /* every score comes with an `fmr` from 0 to 1 */
    bool has_searched; /* and with `searched`, the number of prints that its search went through */
} whorl_scores;

/* Distances, for which `lower_is_better`, are negated. A repeated row counts once; a pair with
 * two different scores is an error. */
whorl_status whorl_scores_read(const char *path, bool lower_is_better, whorl_scores **scores,
                               whorl_error *error);
whorl_status whorl_scores_read_as(const char *path, const char *encoding, bool lower_is_better,
                                  whorl_scores **scores, whorl_error *error);
void whorl_scores_free(whorl_scores *scores);

/* These columns of one of its rows, if it has them. */
double whorl_score_fmr(const whorl_scores *scores, const whorl_score *row);
uint64_t whorl_score_searched(const whorl_scores *scores, const whorl_score *row);

/* A 95% confidence interval. */
typedef struct whorl_interval {
    double low, high;
} whorl_interval;

/* Wilson's interval for a rate of `events` in `count` independent tries. */
whorl_interval whorl_wilson(size_t events, size_t count);

/* One comparison whose right answer is known. */
typedef struct whorl_trial {
    double score;
    bool mated;
} whorl_trial;

/* The rank of the best mate among one probe's candidates, best first; it loses every tie. 0 if
 * there is none, or if the list was `cut_short` in the middle of that tie. */
size_t whorl_mate_rank(const whorl_trial *candidates, size_t count, bool cut_short);

/* What one search says, both as it was and as it would have been with its mates left out. */
typedef struct whorl_judged_search {
    size_t rank;        /* as from whorl_mate_rank */
    double mate_score;  /* minus infinity unless the rank is 1 */
    double rival_score; /* of the best non-mate; minus infinity if there is none */
    size_t rival;       /* its place among the candidates; their count if it is not among them */
    bool mate_enrolled; /* true, unless the caller knows better */
    WHORL_SPARE;
} whorl_judged_search;

whorl_judged_search whorl_judge_search(const whorl_trial *candidates, size_t count, bool cut_short);

/* The cumulative match characteristic: rates[i] becomes the share of the searches whose rank is
 * from 1 to i + 1. Rank 0 is a miss. */
void whorl_cmc(const whorl_judged_search *searches, size_t count, double *rates, size_t rate_count);

/* Scores the count * (count - 1) / 2 pairs (1, 0), (2, 0), (2, 1), (3, 0)... into `trials`, to
 * the same scores in any order, unless the options turn or mirror the earlier print. A NULL print
 * was refused, and its pairs score minus infinity. `fmrs` takes the estimated false-match rates,
 * NAN for such pairs. It may be NULL. `threads` is 0 for every core. */
whorl_status whorl_score_pairs(const whorl_template *const *prints, size_t count,
                               const whorl_probe_options *options, int threads,
                               const whorl_progress *progress, whorl_trial *trials, double *fmrs,
                               whorl_error *error);

/* The errors made by accepting scores of at least `threshold`. */
typedef struct whorl_det_point {
    double threshold;
    double fmr, fnmr;
} whorl_det_point;

/* The detection error trade-off. */
typedef struct whorl_det {
    size_t mated, unmated;            /* trials */
    double eer;                       /* interpolated between the two nearest thresholds */
    double fmr100, fmr1000, zero_fmr; /* the least FNMR with an FMR of at most 1%, 0.1% and 0 */
    size_t point_count;
    const whorl_det_point *points; /* from rejecting everything to accepting everything */
} whorl_det;

/* Sorts the trials, which must be of both kinds. */
whorl_status whorl_det_create(whorl_trial *trials, size_t count, whorl_det **det,
                              whorl_error *error);
void whorl_det_free(whorl_det *det);

/* The point of least FNMR whose FMR is at most `fmr`. It never accepts a failure. */
whorl_det_point whorl_det_at(const whorl_det *det, double fmr);

typedef struct whorl_det_intervals {
    whorl_interval eer, fmr100, fmr1000, zero_fmr;
    WHORL_SPARE;
} whorl_det_intervals;

/* Intervals from drawing the fingers again, with replacement, since pairs that share a finger are
 * not independent. Print i is of finger `fingers[i]`, which is below `count`; `trials` are all the
 * pairs in the order of whorl_score_pairs, and must be of both kinds. */
whorl_status whorl_det_bootstrap(const whorl_trial *trials, const uint32_t *fingers, size_t count,
                                 uint64_t seed, whorl_det_intervals *intervals, whorl_error *error);

/* Open-set identification: `fmr` is here the FPIR, over all the searches with their mates left out,
 * and `fnmr` the FNIR, over those whose mate is enrolled, of which there must be one. */
whorl_status whorl_open_set_create(const whorl_judged_search *searches, size_t count,
                                   whorl_det **det, whorl_error *error);

#define WHORL_MAX_CLAIMS 8 /* 1e-2, 1e-3 and so on */

/* The comparisons of one probe, or of one finger, with non-mates. It starts zeroed. */
typedef struct whorl_non_mates {
    uint64_t comparisons;
    uint64_t observed[WHORL_MAX_CLAIMS];
    bool cut_short[WHORL_MAX_CLAIMS];
} whorl_non_mates;

/* One comparison, by the false-match rate claimed for it. NAN, for one that failed, is ignored. */
void whorl_count_non_mate(whorl_non_mates *group, double fmr);

/* Those that were searched but fell off a list, whose last candidate has `last_fmr`. */
void whorl_count_unlisted(whorl_non_mates *group, uint64_t count, double last_fmr);

/* The non-mates whose claimed rate is at most `fmr`. */
typedef struct whorl_claim {
    double fmr;
    double expected;
    uint64_t observed;
    double ratio;            /* observed over expected: above 1, the claim is too strong */
    whorl_interval interval; /* of the ratio; wider if false matches cluster in a few groups */
    bool cut_short; /* some may have fallen off a list, so `ratio` and `interval.high` are NAN */
    WHORL_SPARE;
} whorl_claim;

/* From 1e-2 down, for as long as a false match is expected or observed. It owns nothing. */
typedef struct whorl_calibration {
    uint64_t comparisons;
    size_t claim_count;
    whorl_claim claims[WHORL_MAX_CLAIMS];
} whorl_calibration;

whorl_calibration whorl_calibration_of(const whorl_non_mates *groups, size_t count);

/* The curves, as SVG. */
whorl_status whorl_plot_cmc(const double *rates, size_t rate_count, size_t probe_count,
                            const char *path, whorl_error *error);
whorl_status whorl_plot_det(const whorl_det *det, const char *path, whorl_error *error);
whorl_status whorl_plot_calibration(const whorl_calibration *calibration, const char *path,
                                    whorl_error *error);

WHORL_END

#endif
