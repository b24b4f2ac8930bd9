#include "server/routes/upload_search.h"

#include <stdlib.h>

#include "cli/commands/search/searching.h"

enum {
    MAX_TRIES = 8,
    MAX_WAITING_PIXELS = 8 << 20,
};

void findings_free(findings *found)
{
    for (size_t i = 0; found->prints && i < whorl_candidates_count(found->candidates); i++)
        whorl_template_free(found->prints[i]);
    free(found->prints);
    whorl_candidates_free(found->candidates);
    *found = (findings){0};
}

static bool has_paired_minutiae(const whorl_template *print, const whorl_match *match)
{
    const size_t count = whorl_template_describe(print).minutia_count;
    for (size_t i = 0; i < match->pair_count; i++)
        if (match->pairs[i].print >= count)
            return false;
    return true;
}

/* WHORL_ERR_CONFLICT if a candidate has been erased or extracted anew since the search. */
static whorl_status load_prints(whorl_gallery *gallery, findings *found, whorl_error *error)
{
    const size_t count = whorl_candidates_count(found->candidates);
    found->prints = calloc(count + 1, sizeof *found->prints);
    if (!found->prints)
        return fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        const whorl_candidate *candidate = whorl_candidates_at(found->candidates, i);
        const whorl_status status =
            whorl_gallery_template(gallery, candidate->key, &found->prints[i], error);
        if (status != WHORL_ERR_NOT_FOUND)
            TRY(status);
        if (status != WHORL_OK || !has_paired_minutiae(found->prints[i], &candidate->match))
            return fail(error, WHORL_ERR_CONFLICT, "the candidates keep being erased; try again");
    }
    return WHORL_OK;
}

static whorl_status find(request *call, const whorl_query *query,
                         const whorl_search_options *options, findings *found, whorl_error *error)
{
    whorl_gallery *gallery;
    TRY(request_gallery(call, WHORL_GALLERY_READ, &gallery, error));
    whorl_status status = WHORL_ERR_CONFLICT;
    for (int tries = 0; tries < MAX_TRIES && status == WHORL_ERR_CONFLICT; tries++) {
        findings_free(found);
        TRY(whorl_resident_search(call->host->resident, query, options, &found->candidates,
                                  &found->searched, error));
        status = load_prints(gallery, found, error);
    }
    return status;
}

static whorl_status log_search(request *call, const upload *sent,
                               const whorl_search_options *options, const findings *found,
                               whorl_error *error)
{
    const whorl_audit_probe searched = {.file = &sent->sha256,
                                        .number = sent->number,
                                        .features = sent->in.features,
                                        .steering = &sent->in.examined.steering};
    const whorl_audit_search entry = {.actor = call->caller.name,
                                      .probe = searched,
                                      .options = options,
                                      .candidates = found->candidates};
    return group_commit_log(call, &entry, error);
}

static size_t count_pixels(const whorl_input *input)
{
    size_t pixels = 0;
    for (size_t i = 0; i < whorl_input_count(input); i++) {
        const whorl_print *print = whorl_input_print(input, i);
        pixels += print->image ? (size_t)print->width * (size_t)print->height : 0;
    }
    return pixels;
}

/* Searches that wait together are batched, so more may wait than there are workers: but with large
 * images only while that leaves half of the memory for uploads. */
static bool may_wait_without_worker(const upload *sent, const request *call)
{
    const size_t pixels = count_pixels(sent->in.input);
    limits *held = &call->host->held;
    return pixels <= MAX_WAITING_PIXELS ||
           (limits_used(held, RESOURCE_BODY_BYTES) + pixels <=
                held->most[RESOURCE_BODY_BYTES] / 2 &&
            limits_take(call->peer, RESOURCE_BODY_BYTES, call->given.body.size + pixels));
}

static bool is_still_wanted(void *call, uint64_t done, uint64_t total)
{
    (void)done, (void)total;
    return !request_is_abandoned(call);
}

whorl_status upload_search(upload *sent, request *call, findings *found, whorl_error *error)
{
    *found = (findings){0};
    if (call->args.top > MAX_TOP)
        return fail_usage(error, "top takes a whole number from 1 to %d", MAX_TOP);
    if (request_is_abandoned(call))
        return fail(error, WHORL_ERR_CANCELLED, "cancelled");
    TRY(upload_extract(sent, call, error));
    whorl_query query;
    TRY(whorl_query_create(sent->in.features, &sent->in.examined.steering, &query, error));
    if (may_wait_without_worker(sent, call))
        request_release_worker(call);
    const whorl_search_options options =
        search_options(&call->args, (whorl_progress){is_still_wanted, call});
    const whorl_status status = find(call, &query, &options, found, error);
    if (status == WHORL_OK && whorl_candidates_count(found->candidates) == 0)
        found->why_none = whorl_explain_empty_list(&query, &options);
    whorl_query_free(&query);
    TRY(status);
    return log_search(call, sent, &options, found, error);
}
