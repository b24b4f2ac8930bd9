/* The routes that keep unsolved latents, and open them again. */
#include <stdio.h>

#include "common/json.h"
#include "common/text.h"
#include "os/folder.h"
#include "server/routes/markup_json.h"
#include "server/routes/routes.h"
#include "server/routes/upload.h"

/* As `latent add` names it: after its file, and its place if the file holds several. */
static void name_after_file(const whorl_probe_input *probe, char name[WH_PATH_SIZE])
{
    const char *file = probe->file.name;
    const char *dot = strrchr(file, '.');
    const int stem = (int)(dot && dot > file ? (size_t)(dot - file) : strlen(file));
    snprintf(name, WH_PATH_SIZE, whorl_input_count(probe->file.input) > 1 ? "%.*s#%zu" : "%.*s",
             stem, file, probe->number);
}

static whorl_status keep(request *call, whorl_probe_input *probe, whorl_error *error)
{
    char usual_name[WH_PATH_SIZE];
    name_after_file(probe, usual_name);
    const char *name = form_text(&call->given, "name");
    TRY(upload_extract(probe, call, error));
    upload_release_worker(probe, call);
    whorl_named_bytes file;
    TRY(upload_file(call, &file, error));
    whorl_latent latent =
        latent_to_keep(&call->args, probe, &(whorl_bytes){(uint8_t *)file.data, file.size});
    latent.name = name ? name : usual_name;
    whorl_gallery *gallery;
    whorl_kept_latent kept;
    TRY(request_gallery(call, WHORL_GALLERY_WRITE, &gallery, error));
    TRY(whorl_latent_add(gallery, &latent, &kept, error));
    json_t *search = call->args.no_search ? NULL : request_search_latents(call);
    return reply_json(&call->answer,
                      json_pack("{sI si sb so*}", "latent", (json_int_t)kept.number, "revision",
                                kept.revision, "changed", kept.changed, "latent_search", search),
                      error);
}

whorl_status post_latent(request *call, whorl_error *error)
{
    if (!call->args.case_id || !call->args.exhibit)
        return fail_usage(error, "the fields 'case' and 'exhibit' are needed");
    TRY(check_latent_flags(&call->args, error));
    call->args.latent = true;
    return with_upload(keep, call, error);
}

typedef struct latent_page {
    json_t *latents; /* NULL once memory has run out */
    size_t limit;
    bool more;
    whorl_stored_latent last; /* without its texts */
} latent_page;

static bool add_latent(void *user, const whorl_stored_latent *latent)
{
    latent_page *page = user;
    page->more = json_array_size(page->latents) == page->limit;
    if (page->more)
        return false;
    page->last = (whorl_stored_latent){.number = latent->number,
                                       .revision = latent->revision,
                                       .source_print = latent->source_print,
                                       .read.ppi = latent->read.ppi,
                                       .read.ppi_y = latent->read.ppi_y};
    page->latents = append_or_free(
        page->latents,
        json_pack("{sI so so so so so so so si so sI so so}", "latent", (json_int_t)latent->number,
                  "case", text_to_json(latent->case_id), "exhibit", text_to_json(latent->exhibit),
                  "name", text_to_json(latent->name), "added", text_to_json(latent->added),
                  "solved", text_to_json(latent->solved), "id", text_to_json(latent->id),
                  "standing", text_to_json(latent_standing(latent)), "revision", latent->revision,
                  "author", text_to_json(latent->author), "waiting_hits",
                  (json_int_t)latent->waiting_hits, "source_name",
                  text_to_json(latent->source_name), "source_sha256",
                  text_to_json(latent->source_sha256)));
    return page->latents != NULL;
}

static whorl_status list(request *call, whorl_latent_listing listing, latent_page *page,
                         whorl_error *error)
{
    whorl_gallery *gallery;
    TRY(request_gallery(call, WHORL_GALLERY_READ, &gallery, error));
    page->latents = json_array();
    listing.visit = add_latent;
    listing.user = page;
    TRY(whorl_latent_list(gallery, &listing, error));
    return page->latents ? WHORL_OK : fail_memory(error);
}

whorl_status get_latents(request *call, whorl_error *error)
{
    size_t limit;
    whorl_latent_listing listing = {.case_id = call->args.case_id};
    TRY(request_page_size(call, &limit, error));
    TRY(request_number(call, "after", MAX_STORED_NUMBER, &listing.after, error));
    latent_page page = {.limit = limit};
    whorl_status status = list(call, listing, &page, error);
    if (status == WHORL_OK)
        status = reply_json(&call->answer,
                            json_pack("{sO so}", "latents", page.latents, "next",
                                      page.more ? json_integer(page.last.number) : json_null()),
                            error);
    json_decref(page.latents);
    return status;
}

/* The fields that would keep the same revision again. `rotation` and `positions` are null where the
 * markup alone gives them, and `ppi` where the file does. */
static json_t *fields_to_json(const whorl_stored_latent *latent, const whorl_markup *markup)
{
    static const char *const CHANNELS[] = {"auto", "grey", "red", "green", "blue"};
    const whorl_print print = whorl_markup_print(markup);
    const whorl_steering implied = whorl_steering_of(&print), *kept = &markup->steering;
    const bool own_rotation =
        kept->pose.limit_rotation &&
        (!implied.pose.limit_rotation || implied.pose.rotation != kept->pose.rotation);
    const bool own_positions =
        kept->sources.count != implied.sources.count ||
        memcmp(kept->sources.items, implied.sources.items, kept->sources.count * sizeof(int)) != 0;
    return json_pack("{ss ss? sI so so so so so}", "channel", CHANNELS[markup->channel], "adjust",
                     markup->adjustments, "print", (json_int_t)latent->source_print + 1, "ppi",
                     latent->read.ppi > 0 ? json_real(latent->read.ppi) : json_null(), "ppi_y",
                     latent->read.ppi_y > 0 ? json_real(latent->read.ppi_y) : json_null(), "markup",
                     markup_to_json(&print), "rotation",
                     own_rotation ? json_real(kept->pose.rotation) : json_null(), "positions",
                     own_positions ? positions_to_json(&kept->sources) : json_null());
}

static bool add_revision(void *user, const whorl_revision *each)
{
    json_t **list = user;
    *list = append_or_free(*list, json_pack("{si so so}", "revision", each->revision, "saved",
                                            text_to_json(each->saved), "author",
                                            text_to_json(each->author)));
    return *list != NULL;
}

static whorl_status read_revision(request *call, whorl_stored_latent latent, json_t **fields,
                                  whorl_error *error)
{
    const int revision = call->args.revision ? call->args.revision : latent.revision;
    whorl_gallery *gallery;
    whorl_markup *markup;
    TRY(request_gallery(call, WHORL_GALLERY_READ, &gallery, error));
    TRY(whorl_latent_markup(gallery, latent.number, revision, &markup, error));
    if (revision != latent.revision) { /* the resolution stored with the latent is the newest's */
        const whorl_template_info about = whorl_template_describe(markup->features);
        latent.read.ppi = about.ppi_x;
        latent.read.ppi_y = about.ppi_y != about.ppi_x ? about.ppi_y : 0;
    }
    json_t *revisions = json_array();
    const whorl_status status =
        whorl_latent_revisions(gallery, latent.number, add_revision, &revisions, error);
    *fields =
        merge_or_free(fields_to_json(&latent, markup), json_pack("{so}", "revisions", revisions));
    whorl_markup_free(markup);
    return status;
}

static whorl_status describe_latent(request *call, latent_page *page, whorl_error *error)
{
    TRY(list(call, (whorl_latent_listing){.number = call->number}, page, error));
    if (page->last.number != call->number || !call->number)
        return fail(error, WHORL_ERR_NOT_FOUND, "no latent %lld", (long long)call->number);
    json_t *fields = NULL;
    const whorl_status status = read_revision(call, page->last, &fields, error);
    if (status != WHORL_OK) {
        json_decref(fields);
        return status;
    }
    return reply_json(&call->answer,
                      merge_or_free(json_incref(json_array_get(page->latents, 0)), fields), error);
}

whorl_status get_latent(request *call, whorl_error *error)
{
    latent_page page = {.limit = 1};
    const whorl_status status = describe_latent(call, &page, error);
    json_decref(page.latents);
    return status;
}

whorl_status get_latent_file(request *call, whorl_error *error)
{
    whorl_gallery *gallery;
    whorl_bytes file;
    TRY(request_gallery(call, WHORL_GALLERY_READ, &gallery, error));
    TRY(whorl_latent_file(gallery, call->number, &file, error));
    reply_bytes(&call->answer, "application/octet-stream", file);
    return WHORL_OK;
}
