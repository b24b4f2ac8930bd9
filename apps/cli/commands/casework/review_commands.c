/* The commands on the queue of reviews. */
#include "cli/commands/casework/casework.h"

static whorl_status list_reviews(whorl_gallery *gallery, const arguments *args, output *out,
                                 whorl_error *error)
{
    static const column COLUMNS[] = {
        {.name = "review", .kind = COLUMN_INTEGER}, {.name = "kind"},
        {.name = "blind", .kind = COLUMN_BOOLEAN},  {.name = "queued"},
        {.name = "held", .kind = COLUMN_BOOLEAN},   {.name = "case"},
    };
    const paged_list reviews = {whorl_review_list, "reviews", COLUMNS, COUNT_OF(COLUMNS)};
    TRY(whorl_gallery_withhold(gallery, error));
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
                   "one names no case.\n",
    .examples = "whorl review list city.whorl --actor \"B. Smith\"\n",
    .optional = {FLAG_ACTOR, FLAG_FORMAT},
    .run = run_reviews,
};

static whorl_status take(whorl_gallery *gallery, int64_t review, const arguments *args, output *out,
                         whorl_error *error)
{
    int64_t mark;
    TRY(whorl_review_take(gallery, review, &mark, error));
    return show_mark(gallery, mark, args, out, error);
}

static whorl_status run_take(const arguments *args, output *out, whorl_error *error)
{
    return as_examiner(take, "review", WHORL_GALLERY_WRITE, args, out, error);
}

const command review_take_command = {
    .name = "review take",
    .operands = "GALLERY REVIEW",
    .summary = "Take a verification or a dispute from the queue",
    .description =
        "Shows its mark. Analyse and freeze that, compare it with its 'review_print', and\n"
        "conclude. During a blind review those commands withhold the first examiner's\n"
        "work. Lists, reports and the audit log do not, so leave them until afterwards.\n",
    .examples = "whorl review take city.whorl 9 --actor \"B. Smith\"\n",
    .optional = {FLAG_ACTOR, FLAG_FORMAT},
    .run = run_take,
};

static whorl_status release(whorl_gallery *gallery, int64_t review, const arguments *args,
                            whorl_error *error)
{
    (void)args;
    return whorl_review_release(gallery, review, error);
}

static whorl_status run_release(const arguments *args, output *out, whorl_error *error)
{
    return change_each(&(numbered_change){"review", "released", .make = release}, args, out, error);
}

const command review_release_command = {
    .name = "review release",
    .operands = "GALLERY REVIEW...",
    .summary = "Put reviews back in the queue",
    .description = "A review's holder may, and so may the owner of its case.\n",
    .examples = "whorl review release city.whorl 9\n",
    .optional = {FLAG_ACTOR, FLAG_FORMAT},
    .run = run_release,
};
