#include "search/shortlist_size.h"

#include <limits.h>

#include "base/numeric.h"
#include "match/fmr.h"
#include "match/probe.h"
#include "template/quality.h"

enum {
    FIRST_PER_THOUSAND = 3,
    PRINTS_PER_CANDIDATE = 8,
    /* A second round goes at least this deep, as far as a GPU can in a tenth of a second. */
    AFFORDABLE_PER_THOUSAND = 20,
    AFFORDABLE_PRINTS = 100000,
};

static const double DECISIVE_FPIR = 0.01;

typedef struct probe_class {
    int most_minutiae;
    size_t least_prints;
    size_t per_thousand; /* in both rounds together */
} probe_class;

/* The fewer minutiae a probe has, the deeper the screen may bury a mate that the matcher would
 * know. Rich probes gain little from depth. */
static const probe_class CLASSES[] = {
    {20, 1000, 100},
    {24, 1000, 40},
    {29, 1000, 7},
    {INT_MAX, 200, FIRST_PER_THOUSAND},
};

/* A poor mark may seem rich, with many minutiae that are nearly all doubtful. */
static const probe_class CLUTTERED = {INT_MAX, 1000, 40};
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

static size_t length_at(size_t per_thousand, size_t least, size_t searched)
{
    const size_t share = (size_t)((uint64_t)searched * per_thousand / 1000);
    return wh_min_size(share > least ? share : least, searched);
}

wh_shortlist_size wh_shortlist_size_for(const whorl_query *query, size_t searched,
                                        const whorl_search_options *options)
{
    if (options->exhaustive || options->top > searched / PRINTS_PER_CANDIDATE)
        return (wh_shortlist_size){searched, 0};
    const probe_class *kind = class_of(best_mark_of(query));
    const size_t for_top = PRINTS_PER_CANDIDATE * options->top;
    const size_t least = for_top > kind->least_prints ? for_top : kind->least_prints;
    const size_t first = length_at(FIRST_PER_THOUSAND, least, searched);
    if (kind->per_thousand == FIRST_PER_THOUSAND)
        return (wh_shortlist_size){first, 0};
    const size_t affordable =
        wh_min_size(length_at(AFFORDABLE_PER_THOUSAND, 0, searched), AFFORDABLE_PRINTS);
    const size_t both =
        length_at(kind->per_thousand, affordable > first ? affordable : first, searched);
    return (wh_shortlist_size){first, both - first};
}

bool wh_is_decisive(int score, size_t searched)
{
    return wh_fmr_of_any(wh_fmr_of_score(score), searched) <= DECISIVE_FPIR;
}
