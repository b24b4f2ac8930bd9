/* Comparing two opened prints, to one result whichever is named first. */
#include <stdlib.h>

#include "base/error.h"
#include "base/numeric.h"
#include "match/pair_order.h"
#include "whorl/probe_input.h"

static bool is_ambiguous(const whorl_probe_input *input)
{
    return input->print.other_reading != WHORL_NO_OTHER_READING;
}

static bool second_is_probe(const whorl_probe_input *first, const whorl_probe_input *second)
{
    if (first->print.latent || second->print.latent || first->overrides.orientation.known)
        return false;
    /* Only a probe can be tried in both readings. */
    if (is_ambiguous(first) || is_ambiguous(second))
        return !is_ambiguous(first);
    return wh_pair_order(first->features, second->features) > 0;
}

static whorl_status compare(whorl_probe_input probe, const whorl_probe_input *print,
                            whorl_match **match, whorl_error *error)
{
    const whorl_status status = whorl_print_check_reading(&print->print, error);
    WH_TRY(print->file.name ? wh_error_prefix(error, status, print->file.name) : status);
    probe.steering = whorl_probe_input_against(&probe, print);
    whorl_query query;
    WH_TRY(whorl_probe_input_query(&probe, &query, error));
    const whorl_status compared = whorl_compare_query(&query, print->features, match, error);
    whorl_query_free(&query);
    return compared;
}

static int by_probe(const void *a, const void *b)
{
    return WH_ORDER(((const whorl_pair *)a)->probe, ((const whorl_pair *)b)->probe);
}

/* A flip followed by a turn is its own inverse. */
static void exchange_sides(whorl_match *match)
{
    whorl_pair *pairs = (whorl_pair *)match->pairs;
    for (size_t i = 0; i < match->pair_count; i++)
        pairs[i] = (whorl_pair){pairs[i].print, pairs[i].probe};
    qsort(pairs, match->pair_count, sizeof *pairs, by_probe);
    if (!match->mirrored)
        match->rotation = 0 - match->rotation; /* never minus zero */
}

whorl_status whorl_probe_input_compare(whorl_probe_input *first, whorl_probe_input *second,
                                       whorl_match **match, whorl_error *error)
{
    *match = NULL;
    WH_TRY(whorl_probe_input_extract(first, NULL, error));
    WH_TRY(whorl_probe_input_extract(second, NULL, error));
    if (!second_is_probe(first, second))
        return compare(*first, second, match, error);
    whorl_probe_input probe = *second;
    if (first->overrides.has_rotation) {
        probe.overrides.has_rotation = probe.steering.pose.limit_rotation = true;
        probe.steering.pose.rotation = first->overrides.rotation;
    }
    WH_TRY(compare(probe, first, match, error));
    exchange_sides(*match);
    return WHORL_OK;
}
