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
 * better. So lengths are multiples of the root of the gallery's size. */
static const double FIRST_ROOTS = 0.5;
static const double FURTHER_ROOTS_BY_CODES = 2;

typedef struct probe_class {
    int most_minutiae;
    size_t least_prints;
    double refined_roots, further_roots; /* by sketches */
} probe_class;

/* The fewer minutiae a probe has, the deeper the screen may bury a mate that the matcher would
 * know. Rich probes gain little from depth. */
static const probe_class CLASSES[] = {
    {20, 1000, 100, 6},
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
        if (query->others[i]->descriptors.count < query->probe->descriptors.count)
            return query->others[i];
    return query->probe;
}

static size_t roots_of(double multiple, size_t searched)
{
    return (size_t)(multiple * sqrt((double)searched));
}

wh_shortlist_size wh_shortlist_size_for(const whorl_query *query, wh_screen_basis basis,
                                        size_t searched, const whorl_search_options *options)
{
    if (options->exhaustive || options->top > searched / PRINTS_PER_CANDIDATE)
        return (wh_shortlist_size){.first = searched};
    const probe_class *kind = class_of(best_mark_of(query));
    const size_t least = wh_max_size(PRINTS_PER_CANDIDATE * options->top, kind->least_prints);
    const size_t first = wh_min_size(wh_max_size(roots_of(FIRST_ROOTS, searched), least), searched);
    const bool by_codes = basis == WH_BY_CODES;
    const double refined = by_codes ? 0 : kind->refined_roots;
    const double further = by_codes ? FURTHER_ROOTS_BY_CODES : kind->further_roots;
    return (wh_shortlist_size){first, wh_min_size(roots_of(refined, searched), searched - first),
                               wh_min_size(roots_of(further, searched), searched - first)};
}

bool wh_is_decisive(int score, size_t searched)
{
    return wh_fmr_of_any(wh_fmr_of_score(score), searched) <= DECISIVE_FPIR;
}
