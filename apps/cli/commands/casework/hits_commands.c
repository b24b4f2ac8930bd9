/* The queue of hits. */
#include <math.h>

#include "commands/casework/casework.h"

enum {
    WAITING_COLUMNS = 12 /* the rest say nothing of a hit that waits, so a table leaves them out */
};

static const column COLUMNS[] = {
    {.name = "hit", .kind = COLUMN_INTEGER},
    {.name = "latent", .kind = COLUMN_INTEGER},
    {.name = "case"},
    {.name = "exhibit"},
    {.name = "name"},
    {.name = "id"},
    {.name = "position", .kind = COLUMN_INTEGER},
    {.name = "print", .kind = COLUMN_FIXED},
    {.name = "score", .kind = COLUMN_FIXED, .decimals = 2},
    {.name = "fmr", .kind = COLUMN_RATE},
    {.name = "fpir", .kind = COLUMN_RATE},
    {.name = "found"},
    {.name = "revision", .kind = COLUMN_INTEGER},
    {.name = "verdict"},
    {.name = "decided"},
    {.name = "examiner"},
    {.name = "note"},
};

static const char *const VERDICT_NAMES[] = {
    [WHORL_VERDICT_WAITING] = "waiting",
    [WHORL_VERDICT_EXCLUDED] = "excluded",
    [WHORL_VERDICT_CONFIRMED] = "confirmed",
};

static bool show_hit(void *out, const whorl_hit *hit)
{
    const cell cells[COUNT_OF(COLUMNS)] = {
        {.integer = hit->number},   {.integer = hit->latent},
        {.text = hit->case_id},     {.text = hit->exhibit},
        {.text = hit->name},        {.text = hit->id},
        {.integer = hit->position}, {.real = hit->print ? (double)hit->print : NAN},
        {.real = hit->score},       {.real = hit->fmr},
        {.real = hit->fpir},        {.text = hit->found},
        {.integer = hit->revision}, {.text = VERDICT_NAMES[hit->verdict]},
        {.text = hit->decided},     {.text = hit->examiner},
        {.text = hit->note},
    };
    output_row(out, cells);
    return true;
}

static whorl_status run_list(const arguments *args, output *out, whorl_error *error)
{
    whorl_gallery *gallery;
    TRY(whorl_gallery_open(args->operands[0], WHORL_GALLERY_READ, &gallery, error));
    const bool narrow = args->format == FORMAT_TABLE && !args->all;
    output_columns(out, COLUMNS, narrow ? WAITING_COLUMNS : COUNT_OF(COLUMNS));
    const whorl_hit_listing listing = {
        .all = args->all, .case_id = args->case_id, .visit = show_hit, .user = out};
    const whorl_status status = whorl_hit_list(gallery, &listing, error);
    whorl_gallery_close(gallery);
    return status;
}

const command hits_list_command = {
    .name = "hits list",
    .operands = "GALLERY",
    .summary = "List the hits that wait for an examiner",
    .description =
        "A hit pairs an unsolved latent with a person. It is a lead, not an\n"
        "identification. 'fpir' is the chance that the run which found it would give any\n"
        "stranger so high a score.\n",
    .examples = "whorl hits list city.whorl\n"
                "whorl hits list city.whorl --case 2031-114 --all --format csv\n",
    .optional = {FLAG_CASE, FLAG_ALL, FLAG_FORMAT},
    .run = run_list,
};

static whorl_status exclude(whorl_gallery *gallery, int64_t hit, const arguments *args,
                            whorl_error *error)
{
    return whorl_hit_decide(gallery, hit, WHORL_VERDICT_EXCLUDED, args->note, error);
}

static whorl_status run_exclude(const arguments *args, output *out, whorl_error *error)
{
    return change_each(&(numbered_change){"hit", "excluded", exclude}, args, out, error);
}

const command hits_exclude_command = {
    .name = "hits exclude",
    .operands = "GALLERY HIT...",
    .summary = "Record that a hit's person did not leave the latent",
    .description = "HIT is a number from 'hits list'. That pair is never queued again, whatever\n"
                   "prints of the person or markups of the latent come later.\n",
    .examples = "whorl hits exclude city.whorl 41 42 --note \"the deltas differ\"\n",
    .optional = {FLAG_NOTE, FLAG_ACTOR, FLAG_FORMAT},
    .run = run_exclude,
};

static whorl_status confirm(whorl_gallery *gallery, int64_t hit, const arguments *args,
                            whorl_error *error)
{
    return whorl_hit_decide(gallery, hit, WHORL_VERDICT_CONFIRMED, args->note, error);
}

static whorl_status run_confirm(const arguments *args, output *out, whorl_error *error)
{
    return change_each(&(numbered_change){"hit", "confirmed", confirm}, args, out, error);
}

const command hits_confirm_command = {
    .name = "hits confirm",
    .operands = "GALLERY HIT...",
    .summary = "Record that a hit's person left the latent",
    .description = "The latent is then solved, and its other hits leave the queue. Excluding the\n"
                   "hit later, or 'latent reopen', undoes that.\n",
    .examples = "whorl hits confirm city.whorl 43 --actor \"A. Jones\"\n",
    .optional = {FLAG_NOTE, FLAG_ACTOR, FLAG_FORMAT},
    .run = run_confirm,
};
