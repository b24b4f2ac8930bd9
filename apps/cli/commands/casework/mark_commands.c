/* The commands that list, show, draw and take back marks. */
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

whorl_status show_mark(whorl_gallery *gallery, int64_t mark, const arguments *args, output *out,
                       whorl_error *error)
{
    static const column COLUMNS[] = {
        {.name = "mark", .kind = COLUMN_INTEGER},
        {.name = "case"},
        {.name = "exhibit"},
        {.name = "name"},
        {.name = "image", .kind = COLUMN_INTEGER},
        {.name = "state"},
        {.name = "registered", .kind = COLUMN_BOOLEAN},
        {.name = "blind", .kind = COLUMN_BOOLEAN},
        {.name = "analysis_version", .kind = COLUMN_INTEGER},
        {.name = "frozen"},
        {.name = "review_print", .kind = COLUMN_FIXED},
    };
    (void)args;
    whorl_bytes json;
    json_t *view;
    TRY(parse_view(whorl_mark_describe(gallery, mark, &json, error), &json, &view, error));
    const json_t *review = json_array_get(json_object_get(view, "reviews"), 0);
    json_object_set(view, "review_print", review ? json_object_get(review, "print") : json_null());
    json_object_set(view, "analysis_version", json_object_get(view, "version"));
    output_view(out, COLUMNS, COUNT_OF(COLUMNS), view);
    return WHORL_OK;
}

static whorl_status run_show(const arguments *args, output *out, whorl_error *error)
{
    return as_examiner(show_mark, "mark", WHORL_GALLERY_READ, args, out, error);
}

const command mark_show_command = {
    .name = "mark show",
    .operands = "GALLERY MARK",
    .summary = "Show a mark, and your own work on it",
    .description = "'review_print' is the print of a review that you hold, once your analysis is\n"
                   "frozen. With --format json, 'details' has its region, your analysis, and the\n"
                   "candidates, hits and decisions that you may see.\n",
    .examples = "whorl mark show city.whorl 17 --format json\n",
    .optional = {FLAG_ACTOR, FLAG_FORMAT},
    .run = run_show,
};

static whorl_status add_mark(whorl_gallery *gallery, int64_t image, const arguments *args,
                             output *out, whorl_error *error)
{
    const whorl_region region = {args->roi.corners, args->roi.count};
    int64_t mark;
    TRY(whorl_mark_add(gallery, image, args->id, region, &mark, error));
    return show_mark(gallery, mark, args, out, error);
}

static whorl_status run_add(const arguments *args, output *out, whorl_error *error)
{
    return as_examiner(add_mark, "image", WHORL_GALLERY_WRITE, args, out, error);
}

const command mark_add_command = {
    .name = "mark add",
    .operands = "GALLERY IMAGE",
    .summary = "Draw a mark on a case's image",
    .description =
        "Without --roi it is the whole image. Its name is --id, or else M1, M2 and so on.\n",
    .examples = "whorl mark add city.whorl 4 --roi 120,80,400,500\n",
    .optional = {FLAG_ROI, FLAG_ID, FLAG_ACTOR, FLAG_FORMAT},
    .run = run_add,
};

static whorl_status update_mark(whorl_gallery *gallery, int64_t mark, const arguments *args,
                                output *out, whorl_error *error)
{
    const whorl_region region = {args->roi.corners, args->roi.count};
    TRY(whorl_mark_update(gallery, mark, args->id, args->roi.count ? &region : NULL, error));
    return show_mark(gallery, mark, args, out, error);
}

static whorl_status run_update(const arguments *args, output *out, whorl_error *error)
{
    return as_examiner(update_mark, "mark", WHORL_GALLERY_WRITE, args, out, error);
}

const command mark_update_command = {
    .name = "mark update",
    .operands = "GALLERY MARK",
    .summary = "Rename or redraw a mark",
    .description = "That is possible until it is registered, frozen or concluded on.\n",
    .examples = "whorl mark update city.whorl 17 --id thumb --roi 120,80,420,500\n",
    .optional = {FLAG_ROI, FLAG_ID, FLAG_ACTOR, FLAG_FORMAT},
    .run = run_update,
};

static whorl_status discard(whorl_gallery *gallery, int64_t mark, const arguments *args,
                            whorl_error *error)
{
    (void)args;
    return whorl_mark_discard(gallery, mark, error);
}

static whorl_status run_discard(const arguments *args, output *out, whorl_error *error)
{
    return change_each(&(numbered_change){"mark", "discarded", .make = discard}, args, out, error);
}

const command mark_discard_command = {
    .name = "mark discard",
    .operands = "GALLERY MARK...",
    .summary = "Take back marks that are not yet on record",
    .description =
        "That is possible until one is registered, frozen, concluded on or in an issued\n"
        "report. After that, 'latent remove' erases it.\n",
    .examples = "whorl mark discard city.whorl 17\n",
    .optional = {FLAG_ACTOR, FLAG_FORMAT},
    .run = run_discard,
};
