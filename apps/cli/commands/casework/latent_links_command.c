#include "cli/commands/casework/casework.h"

static const column COLUMNS[] = {
    {.name = "latent", .kind = COLUMN_INTEGER},
    {.name = "case"},
    {.name = "exhibit"},
    {.name = "name"},
    {.name = "other_latent", .kind = COLUMN_INTEGER},
    {.name = "other_case"},
    {.name = "other_exhibit"},
    {.name = "other_name"},
    {.name = "score", .kind = COLUMN_FIXED, .decimals = 2},
    {.name = "fmr", .kind = COLUMN_RATE},
    {.name = "fpir", .kind = COLUMN_RATE},
    {.name = "id"},
    {.name = "other_id"},
};

static whorl_status list_links(whorl_gallery *gallery, const arguments *args, output *out,
                               whorl_error *error)
{
    whorl_link_filter filter = {.fpir = args->fpir};
    if (args->case_id)
        TRY(whorl_case_find(gallery, args->case_id, &filter.case_number, error));
    const whorl_run_options options = run_options(args, console_progress("Searching"));
    if (!args->no_search)
        TRY(whorl_links_search(gallery, &options, &(uint64_t){0}, error));
    whorl_bytes json;
    json_t *view;
    TRY(parse_view(whorl_link_list(gallery, &filter, &json, error), &json, &view, error));
    output_columns(out, COLUMNS, COUNT_OF(COLUMNS));
    output_members(out, COLUMNS, COUNT_OF(COLUMNS), json_object_get(view, "links"));
    output_field(out, "comparisons", json_incref(json_object_get(view, "comparisons")));
    output_field(out, "unsearched", json_incref(json_object_get(view, "unsearched")));
    json_decref(view);
    return WHORL_OK;
}

static whorl_status run(const arguments *args, output *out, whorl_error *error)
{
    if (args->fpir > WHORL_MAX_LINK_FPIR)
        return fail_usage(error, "--fpir must be at most %g here", WHORL_MAX_LINK_FPIR);
    return with_gallery(list_links, args->no_search ? WHORL_GALLERY_READ : WHORL_GALLERY_WRITE,
                        args, out, error);
}

const command latent_links_command = {
    .name = "latent links",
    .operands = "GALLERY",
    .summary = "List latents of different cases that one finger may have left",
    .description =
        "Searches each new or revised latent against the others, and lists every linked\n"
        "pair once, best first. --fpir is the chance of any false link among all the\n"
        "pairs in the gallery. 'id' is who left a latent that is solved. A link is a lead\n"
        "for an examiner, not a conclusion.\n",
    .examples = "whorl latent links city.whorl\n"
                "whorl latent links city.whorl --case 2031-114 --fpir 0.5\n",
    .optional = {FLAG_CASE, FLAG_NO_SEARCH, RUN_FLAGS, FLAG_ACTOR, FLAG_FORMAT},
    .run = run,
};
