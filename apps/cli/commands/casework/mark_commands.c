/* The commands that list the marks of all cases, and the reviews that wait. */
#include "cli/commands/casework/casework.h"

static whorl_status list_marks(whorl_gallery *gallery, const arguments *args, output *out,
                               whorl_error *error)
{
    static const column COLUMNS[] = {
        {.name = "mark", .kind = COLUMN_INTEGER},
        {.name = "case"},
        {.name = "exhibit"},
        {.name = "name"},
        {.name = "state"},
        {.name = "registered", .kind = COLUMN_BOOLEAN},
        {.name = "waiting_hits", .kind = COLUMN_INTEGER},
        {.name = "marked_by"},
    };
    const paged_list marks = {whorl_mark_list, "marks", COLUMNS, COUNT_OF(COLUMNS)};
    return output_pages(gallery, &marks, args, out, error);
}

static whorl_status run_marks(const arguments *args, output *out, whorl_error *error)
{
    return with_gallery(list_marks, WHORL_GALLERY_READ, args, out, error);
}

const command mark_list_command = {
    .name = "mark list",
    .operands = "GALLERY",
    .summary = "List or find the marks of all cases, newest first",
    .description = "A mark's state is analysis, no_value, comparison, verification, dispute,\n"
                   "identified or solved. --owner, --since and --until go by its case.\n",
    .examples = "whorl mark list city.whorl --state dispute\n",
    .optional = {FLAG_FIND, FLAG_OWNER, FLAG_STATE, FLAG_SINCE, FLAG_UNTIL, FLAG_FORMAT},
    .run = run_marks,
};

static whorl_status list_reviews(whorl_gallery *gallery, const arguments *args, output *out,
                                 whorl_error *error)
{
    static const column COLUMNS[] = {
        {.name = "review", .kind = COLUMN_INTEGER}, {.name = "kind"},
        {.name = "blind", .kind = COLUMN_BOOLEAN},  {.name = "queued"},
        {.name = "held", .kind = COLUMN_BOOLEAN},   {.name = "case"},
    };
    const paged_list reviews = {whorl_review_list, "reviews", COLUMNS, COUNT_OF(COLUMNS)};
    return output_pages(gallery, &reviews, args, out, error);
}

static whorl_status run_reviews(const arguments *args, output *out, whorl_error *error)
{
    return with_gallery(list_reviews, WHORL_GALLERY_READ, args, out, error);
}

const command review_list_command = {
    .name = "review list",
    .operands = "GALLERY",
    .summary = "List the verifications and disputes that wait for you",
    .description = "These are the reviews that the actor holds or may take, oldest first. A blind\n"
                   "one names no case, and is taken in the workstation.\n",
    .examples = "whorl review list city.whorl --actor \"B. Smith\"\n",
    .optional = {FLAG_ACTOR, FLAG_FORMAT},
    .run = run_reviews,
};
