#include "search/shortlist_size.h"

#include <limits.h>

#include "base/numeric.h"
#include "match/fmr.h"
#include "match/probe.h"
#include "template/quality.h"

enum {
    PRINTS_PER_CANDIDATE = 8
};

static const double DECISIVE_FPIR = 0.01;

/* In a larger gallery a mate needs a higher score to reach the list, and such a mate also screens
 * better. So a length is a multiple of the root of the gallery's size, but no less than `least`. */
typedef struct length {
    size_t least;
    double roots;
} length;

typedef struct round_rule {
    length refined, matched;
} round_rule;

/* With embeddings, refinement loses so few mates that one round is enough. */
static const round_rule BY_CODES = {{14000, 4}, {300, 0.2}};

/* By sketches, the first round goes by the screen alone. */
static const double FIRST_ROOTS = 0.5;

typedef struct probe_class {
    int most_minutiae;
    size_t least_first;
    double refined_roots, matched_roots; /* of the second round */
} probe_class;

/* The fewer minutiae a probe has, the deeper sketches may bury a mate that the matcher would know.
 * Rich probes gain little from depth. */
static const probe_class CLASSES[] = {
    {20, 1000, 80, 6},
    {24, 1000, 50, 4},
    {29, 1000, 20, 1},
    {INT_MAX, 200, 20, 1},
};

/* A poor mark may seem rich, with many minutiae that are nearly all doubtful. */
static const probe_class CLUTTERED = {INT_MAX, 1000, 40, 8};
static const float CLUTTERED_TRUST = 10;

static const probe_class *class_of(const whorl_probe *probe)
{
    const int minutiae = probe->descriptors.count;
    const probe_class *kind = CLASSES;
    while (minutiae > kind->most_minutiae)
        kind++;
    const bool seems_rich = kind->most_minutiae == INT_MAX;
    return seems_rich && wh_trusted_minutiae(probe->features) < CLUTTERED_TRUST ? &CLUTTERED : kind;
}

/* A second finger makes the whole look rich, but does nothing to bring the first one's mate up. */
static const whorl_probe *best_mark_of(const whorl_query *query)
{
    for (size_t i = 0; i < query->other_count; i++)
        if (query->others[i]->is_mark)
            return query->others[i];
    return query->probe;
}

static size_t length_among(length rule, size_t searched, size_t most)
{
    const size_t grown = (size_t)(rule.roots * sqrt((double)searched));
    return wh_min_size(wh_max_size(grown, rule.least), most);
}

static wh_round_size round_among(round_rule rule, size_t searched, size_t left)
{
    return (wh_round_size){length_among(rule.refined, searched, left),
                           length_among(rule.matched, searched, left)};
}

wh_shortlist_size wh_shortlist_size_for(const whorl_query *query, wh_screen_basis basis,
                                        size_t searched, const whorl_search_options *options)
{
    if (options->exhaustive || options->top > searched / PRINTS_PER_CANDIDATE)
        return (wh_shortlist_size){.first.matched = searched};
    round_rule first = BY_CODES, further = {0};
    if (basis == WH_BY_SKETCHES) {
        const probe_class *kind = class_of(best_mark_of(query));
        first = (round_rule){.matched = {kind->least_first, FIRST_ROOTS}};
        further = (round_rule){{0, kind->refined_roots}, {0, kind->matched_roots}};
    }
    first.matched.least = wh_max_size(first.matched.least, PRINTS_PER_CANDIDATE * options->top);
    const wh_round_size taken = round_among(first, searched, searched);
    return (wh_shortlist_size){taken, round_among(further, searched, searched - taken.matched)};
}

bool wh_is_decisive(int score, size_t searched)
{
    return wh_fmr_of_any(wh_fmr_of_score(score), searched) <= DECISIVE_FPIR;
}
