/* The routes for the queue of hits, and for which latents feed it. */
#include "common/json.h"
#include "common/text.h"
#include "server/routes/casework.h"

typedef struct hit_page {
    json_t *hits; /* NULL once memory has run out */
    size_t limit;
    int64_t last;
    bool more;
} hit_page;

static json_t *hit_to_json(const whorl_hit *hit)
{
    json_t *lead = json_pack(
        "{sI sI so so so so si so sf sf sf so si}", "hit", (json_int_t)hit->number, "latent",
        (json_int_t)hit->latent, "case", text_to_json(hit->case_id), "exhibit",
        text_to_json(hit->exhibit), "name", text_to_json(hit->name), "id", text_to_json(hit->id),
        "position", hit->position, "print", hit->print ? json_integer(hit->print) : json_null(),
        "score", hit->score, "fmr", hit->fmr, "fpir", hit->fpir, "found", text_to_json(hit->found),
        "revision", hit->revision);
    return merge_or_free(lead,
                         json_pack("{ss so so so ss? ss?}", "verdict", verdict_name(hit->verdict),
                                   "decided", text_to_json(hit->decided), "examiner",
                                   text_to_json(hit->examiner), "note", text_to_json(hit->note),
                                   "conclusion", whorl_conclusion_name(hit->conclusion), "standing",
                                   hit->conclusion ? whorl_standing_name(hit->standing) : NULL));
}

static bool add_hit(void *user, const whorl_hit *hit)
{
    hit_page *page = user;
    page->more = json_array_size(page->hits) == page->limit;
    if (page->more)
        return false;
    page->last = hit->number;
    page->hits = append_or_free(page->hits, hit_to_json(hit));
    return page->hits != NULL;
}

whorl_status get_hits(request *call, whorl_error *error)
{
    hit_page page = {0};
    whorl_hit_listing listing = {
        .all = call->args.all, .case_id = call->args.case_id, .visit = add_hit, .user = &page};
    whorl_gallery *gallery;
    TRY(request_page_size(call, &page.limit, error));
    TRY(request_number(call, "after", MAX_STORED_NUMBER, &listing.after, error));
    TRY(request_gallery(call, WHORL_GALLERY_READ, &gallery, error));
    page.hits = json_array();
    whorl_status status = whorl_hit_list(gallery, &listing, error);
    if (status == WHORL_OK)
        status = reply_json(&call->answer,
                            json_pack("{sO so}", "hits", page.hits, "next",
                                      page.more ? json_integer(page.last) : json_null()),
                            error);
    json_decref(page.hits);
    return status;
}

whorl_status post_latent_search(request *call, whorl_error *error)
{
    whorl_gallery *gallery;
    whorl_latent_run run;
    TRY(check_run_flags(&call->args, error));
    TRY(request_gallery(call, WHORL_GALLERY_WRITE, &gallery, error));
    if (call->args.again)
        TRY(whorl_latents_rewind(gallery, error));
    TRY(request_run_latents(call, request_progress(call, "searching"), &run, error));
    return reply_json(&call->answer, latent_run_to_json(&run), error);
}

whorl_status post_latent_solution(request *call, whorl_error *error)
{
    bool solved = true;
    whorl_gallery *gallery;
    TRY(request_switch(call, "solved", &solved, error));
    if (!solved && call->args.id)
        return fail_usage(error,
                          "id names who left a solved latent, so leave it out to reopen one");
    TRY(request_gallery(call, WHORL_GALLERY_WRITE, &gallery, error));
    TRY(solved ? whorl_latent_solve(gallery, call->number, call->args.id, error)
               : whorl_latent_reopen(gallery, call->number, error));
    return get_latent(call, error);
}
