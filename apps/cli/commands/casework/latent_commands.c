/* The commands on latents that are kept already. */
#include "cli/commands/casework/casework.h"
#include "common/galleries.h"
#include "common/text.h"

static const column LATENT_COLUMNS[] = {
    {.name = "latent", .kind = COLUMN_INTEGER},
    {.name = "case"},
    {.name = "exhibit"},
    {.name = "name"},
    {.name = "revision", .kind = COLUMN_INTEGER},
    {.name = "added"},
    {.name = "state"},
    {.name = "waiting_hits", .kind = COLUMN_INTEGER},
    {.name = "id"},
    {.name = "source_name"},
    {.name = "standing"},
    {.name = "solved", .kind = COLUMN_JSON},
    {.name = "author", .kind = COLUMN_JSON},
    {.name = "source_sha256", .kind = COLUMN_JSON},
};

static bool show_latent(void *out, const whorl_stored_latent *latent)
{
    const char *unsolved = latent->parked ? "parked" : latent->behind ? "behind" : "unsolved";
    const cell cells[COUNT_OF(LATENT_COLUMNS)] = {
        {.integer = latent->number},
        {.text = latent->case_id},
        {.text = latent->exhibit},
        {.text = latent->name},
        {.integer = latent->revision},
        {.text = latent->added},
        {.text = latent->solved ? "solved" : unsolved},
        {.integer = (int64_t)latent->waiting_hits},
        {.text = latent->id},
        {.text = latent->source_name},
        {.text = latent_standing(latent)},
        {.json = text_to_json(latent->solved)},
        {.json = text_to_json(latent->author)},
        {.json = text_to_json(latent->source_sha256)},
    };
    output_row(out, cells);
    return true;
}

static whorl_status run_list(const arguments *args, output *out, whorl_error *error)
{
    whorl_gallery *gallery;
    TRY(whorl_gallery_open(args->operands[0], WHORL_GALLERY_READ, &gallery, error));
    output_columns(out, LATENT_COLUMNS, COUNT_OF(LATENT_COLUMNS));
    const whorl_latent_listing listing = {
        .case_id = args->case_id, .visit = show_latent, .user = out};
    const whorl_status status = whorl_latent_list(gallery, &listing, error);
    whorl_gallery_close(gallery);
    return status;
}

const command latent_list_command = {
    .name = "latent list",
    .operands = "GALLERY",
    .summary = "List the latents that a gallery keeps",
    .description = "A latent is 'solved', 'unsolved', 'parked', or 'behind' with prints to meet.\n"
                   "'waiting_hits' counts its leads, and 'id' is who left a solved one.\n"
                   "'standing' says whether that is verified, or that examiners disagree.\n",
    .examples = "whorl latent list city.whorl --case 2031-114\n",
    .optional = {FLAG_CASE, FLAG_FORMAT},
    .run = run_list,
};

static whorl_status run_search(const arguments *args, output *out, whorl_error *error)
{
    static const column TOTALS[] = {
        {.name = "latents", .kind = COLUMN_INTEGER},
        {.name = "comparisons", .kind = COLUMN_INTEGER},
        {.name = "new_hits", .kind = COLUMN_INTEGER},
        {.name = "waiting_hits", .kind = COLUMN_INTEGER},
    };
    TRY(check_run_flags(args, error));
    whorl_gallery *gallery;
    TRY(gallery_open_as_actor(args, WHORL_GALLERY_WRITE, &gallery, error));
    const whorl_run_options options = run_options(args, console_progress("Searching"));
    whorl_latent_run run = {0};
    whorl_status status = args->again ? whorl_latents_rewind(gallery, error) : WHORL_OK;
    if (status == WHORL_OK)
        status = whorl_latents_search(gallery, &options, &run, error);
    whorl_gallery_close(gallery);
    TRY(status);
    output_record(out, TOTALS, COUNT_OF(TOTALS),
                  (cell[]){{.integer = (int64_t)run.latents},
                           {.integer = (int64_t)run.comparisons},
                           {.integer = (int64_t)run.new_hits},
                           {.integer = (int64_t)run.waiting_hits}});
    return WHORL_OK;
}

const command latent_search_command = {
    .name = "latent search",
    .operands = "GALLERY",
    .summary = "Search unsolved latents against prints they have not met",
    .description =
        "'enroll' and 'latent add' do this by themselves, unless they are interrupted or\n"
        "given --no-search. --fpir is the chance of any false hit in the whole run.\n",
    .examples = "whorl latent search city.whorl\n"
                "whorl latent search city.whorl --again --fpir 0.5\n",
    .optional = {FLAG_AGAIN, RUN_FLAGS, FLAG_ACTOR, FLAG_FORMAT},
    .run = run_search,
};

static whorl_status solve(whorl_gallery *gallery, int64_t latent, const arguments *args,
                          whorl_error *error)
{
    return whorl_latent_solve(gallery, latent, args->id, error);
}

static whorl_status run_solve(const arguments *args, output *out, whorl_error *error)
{
    return change_each(&(numbered_change){"latent", "solved", .make = solve}, args, out, error);
}

const command latent_solve_command = {
    .name = "latent solve",
    .operands = "GALLERY LATENT...",
    .summary = "Stop searching latents, but keep them",
    .description =
        "LATENT is a number from 'latent list'. --id names the enrolled person who left\n"
        "it, which is listed as unverified unless two examiners have identified them.\n"
        "A latent that is in dispute cannot be solved.\n",
    .examples = "whorl latent solve city.whorl 17 --id P-1042\n",
    .optional = {FLAG_ID, FLAG_ACTOR, FLAG_FORMAT},
    .run = run_solve,
};

static whorl_status reopen(whorl_gallery *gallery, int64_t latent, const arguments *args,
                           whorl_error *error)
{
    (void)args;
    return whorl_latent_reopen(gallery, latent, error);
}

static whorl_status run_reopen(const arguments *args, output *out, whorl_error *error)
{
    return change_each(&(numbered_change){"latent", "unsolved", .make = reopen}, args, out, error);
}

const command latent_reopen_command = {
    .name = "latent reopen",
    .operands = "GALLERY LATENT...",
    .summary = "Make solved latents unsolved again",
    .description =
        "A confirmed hit goes back into the queue. The next 'enroll' or 'latent search'\n"
        "covers the prints that were enrolled meanwhile.\n",
    .examples = "whorl latent reopen city.whorl 17\n",
    .optional = {FLAG_ACTOR, FLAG_FORMAT},
    .run = run_reopen,
};

static whorl_status erase(whorl_gallery *gallery, int64_t latent, const arguments *args,
                          whorl_error *error)
{
    (void)args;
    return whorl_latent_remove(gallery, latent, error);
}

static whorl_status run_remove(const arguments *args, output *out, whorl_error *error)
{
    return change_each(&(numbered_change){"latent", "removed", .make = erase}, args, out, error);
}

const command latent_remove_command = {
    .name = "latent remove",
    .operands = "GALLERY LATENT...",
    .summary = "Erase latents",
    .description = "Erases the source file, every markup and hit, and the notes of its decisions,\n"
                   "for good. A case that 'latent add' made goes with its last latent.\n",
    .examples = "whorl latent remove city.whorl 17 18\n",
    .optional = {FLAG_ACTOR, FLAG_FORMAT},
    .run = run_remove,
};
