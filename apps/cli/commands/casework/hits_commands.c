/* The queue of hits. */
#include <math.h>

#include "cli/commands/casework/casework.h"

/* clang-format off */
#define LEAD_COLUMNS \
    {.name = "hit", .kind = COLUMN_INTEGER}, \
    {.name = "latent", .kind = COLUMN_INTEGER}, \
    {.name = "case"}, \
    {.name = "exhibit"}, \
    {.name = "name"}, \
    {.name = "id"}, \
    {.name = "position", .kind = COLUMN_INTEGER}, \
    {.name = "print", .kind = COLUMN_FIXED}, \
    {.name = "score", .kind = COLUMN_FIXED, .decimals = 2}, \
    {.name = "fmr", .kind = COLUMN_RATE}, \
    {.name = "fpir", .kind = COLUMN_RATE}, \
    {.name = "found"}
/* clang-format on */

/* The rest say little of a hit that waits, so its table leaves them out. */
static const column NARROW_COLUMNS[] = {LEAD_COLUMNS, {.name = "conclusion"}, {.name = "standing"}};

static const column COLUMNS[] = {
    LEAD_COLUMNS,           {.name = "revision", .kind = COLUMN_INTEGER},
    {.name = "verdict"},    {.name = "decided"},
    {.name = "examiner"},   {.name = "note"},
    {.name = "conclusion"}, {.name = "standing"},
};

typedef struct hit_table {
    output *out;
    bool narrow;
} hit_table;

static bool show_hit(void *user, const whorl_hit *hit)
{
    const hit_table *table = user;
    cell cells[COUNT_OF(COLUMNS)] = {
        {.integer = hit->number},
        {.integer = hit->latent},
        {.text = hit->case_id},
        {.text = hit->exhibit},
        {.text = hit->name},
        {.text = hit->id},
        {.integer = hit->position},
        {.real = hit->print ? (double)hit->print : NAN},
        {.real = hit->score},
        {.real = hit->fmr},
        {.real = hit->fpir},
        {.text = hit->found},
        {.integer = hit->revision},
        {.text = verdict_name(hit->verdict)},
        {.text = hit->decided},
        {.text = hit->examiner},
        {.text = hit->note},
        {.text = whorl_conclusion_name(hit->conclusion)},
        {.text = hit->conclusion ? whorl_standing_name(hit->standing) : NULL},
    };
    for (size_t i = 1; table->narrow && i <= 2; i++)
        cells[COUNT_OF(NARROW_COLUMNS) - i] = cells[COUNT_OF(COLUMNS) - i];
    output_row(table->out, cells);
    return true;
}

static whorl_status run_list(const arguments *args, output *out, whorl_error *error)
{
    whorl_gallery *gallery;
    TRY(whorl_gallery_open(args->operands[0], WHORL_GALLERY_READ, &gallery, error));
    hit_table table = {out, args->format == FORMAT_TABLE && !args->all};
    if (table.narrow)
        output_columns(out, NARROW_COLUMNS, COUNT_OF(NARROW_COLUMNS));
    else
        output_columns(out, COLUMNS, COUNT_OF(COLUMNS));
    const whorl_hit_listing listing = {
        .all = args->all, .case_id = args->case_id, .visit = show_hit, .user = &table};
    const whorl_status status = whorl_hit_list(gallery, &listing, error);
    whorl_gallery_close(gallery);
    return status;
}

const command hits_list_command = {
    .name = "hits list",
    .operands = "GALLERY",
    .summary = "List the hits that wait for an examiner",
    .description =
        "A hit pairs an unsolved latent with a print. It is a lead, not an\n"
        "identification. 'fpir' is the chance that the run which found it would give any\n"
        "non-mate so high a score. It waits until its conclusion is verified.\n",
    .examples = "whorl hits list city.whorl\n"
                "whorl hits list city.whorl --case 2031-114 --all --format csv\n",
    .optional = {FLAG_CASE, FLAG_ALL, FLAG_FORMAT},
    .run = run_list,
};

static bool name_outcome(void *user, const whorl_hit *hit)
{
    const char **outcome = user;
    if (hit->verdict == WHORL_VERDICT_WAITING)
        *outcome = whorl_standing_name(hit->standing);
    return false;
}

/* A hit that still waits is "unverified" or "disputed". */
static whorl_status review(whorl_gallery *gallery, int64_t hit, const char **outcome,
                           whorl_error *error)
{
    const whorl_hit_listing listing = {
        .all = true, .number = hit, .visit = name_outcome, .user = outcome};
    return whorl_hit_list(gallery, &listing, error);
}

static whorl_status exclude(whorl_gallery *gallery, int64_t hit, const arguments *args,
                            whorl_error *error)
{
    return whorl_hit_decide(gallery, hit, WHORL_VERDICT_EXCLUDED, args->note, error);
}

static whorl_status run_exclude(const arguments *args, output *out, whorl_error *error)
{
    return change_each(&(numbered_change){"hit", "excluded", exclude, review}, args, out, error);
}

const command hits_exclude_command = {
    .name = "hits exclude",
    .operands = "GALLERY HIT...",
    .summary = "Record that a hit's print does not match the latent",
    .description = "HIT is a number from 'hits list'. This records an exclusion, and the hit is\n"
                   "closed once a second examiner has done the same. That print is then never\n"
                   "queued again; the person's other prints still are.\n",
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
    return change_each(&(numbered_change){"hit", "confirmed", confirm, review}, args, out, error);
}

const command hits_confirm_command = {
    .name = "hits confirm",
    .operands = "GALLERY HIT...",
    .summary = "Record that a hit's person left the latent",
    .description = "This records an identification. Once a second examiner has done the same,\n"
                   "the latent is solved and its other hits leave the queue. If two examiners\n"
                   "disagree, the hit is in dispute until a third confirms or excludes it.\n",
    .examples = "whorl hits confirm city.whorl 43 --actor \"A. Jones\"\n",
    .optional = {FLAG_NOTE, FLAG_ACTOR, FLAG_FORMAT},
    .run = run_confirm,
};
