/* The commands that list and record examiners' decisions on a mark. */
#include "cli/commands/casework/casework.h"

static const column COLUMNS[] = {
    {.name = "decision", .kind = COLUMN_INTEGER},
    {.name = "mark", .kind = COLUMN_INTEGER},
    {.name = "print", .kind = COLUMN_INTEGER},
    {.name = "id"},
    {.name = "role"},
    {.name = "examiner"},
    {.name = "conclusion"},
    {.name = "standing"},
    {.name = "superseded", .kind = COLUMN_BOOLEAN},
    {.name = "time"},
    {.name = "authenticated", .kind = COLUMN_BOOLEAN},
    {.name = "note"},
};

static void show_opinion(output *out, const whorl_decision *decision, const char *role,
                         const whorl_opinion *opinion)
{
    output_row(out, (cell[]){{.integer = decision->number},
                             {.integer = decision->compared.mark},
                             {.integer = decision->compared.print},
                             {.text = decision->id},
                             {.text = role},
                             {.text = opinion->examiner},
                             {.text = whorl_conclusion_name(opinion->finding.conclusion)},
                             {.text = whorl_standing_name(decision->standing)},
                             {.boolean = decision->superseded},
                             {.text = opinion->time},
                             {.boolean = opinion->finding.authenticated},
                             {.text = opinion->finding.note}});
}

static bool show_decision(void *out, const whorl_decision *decision)
{
    if (decision->bearing == WHORL_BEARING_NONE)
        return true;
    show_opinion(out, decision, decision->opinion.settles ? "third_examiner" : "examiner",
                 &decision->opinion);
    for (size_t i = 0; i < decision->verification_count; i++)
        show_opinion(out, decision, "verifier", &decision->verifications[i]);
    return true;
}

/* The operand MARK, and the file that it lies in. */
static whorl_status find_mark(whorl_gallery *gallery, const arguments *args, int64_t *mark,
                              whorl_image_source *source, whorl_error *error)
{
    whorl_bytes json;
    json_t *view;
    TRY(read_number(args->operands[1], "mark", mark, error));
    TRY(parse_view(whorl_mark_describe(gallery, *mark, &json, error), &json, &view, error));
    const int64_t image = json_integer_value(json_object_get(view, "image"));
    json_decref(view);
    return whorl_case_image_file(gallery, image, source, NULL, error);
}

static whorl_status show(whorl_gallery *gallery, whorl_decision_listing listing, output *out,
                         whorl_error *error)
{
    listing.visit = show_decision;
    listing.user = out;
    output_columns(out, COLUMNS, COUNT_OF(COLUMNS));
    return whorl_decision_list(gallery, &listing, error);
}

static whorl_status list_decisions(whorl_gallery *gallery, const arguments *args, output *out,
                                   whorl_error *error)
{
    int64_t mark;
    whorl_image_source source;
    TRY(find_mark(gallery, args, &mark, &source, error));
    const whorl_mark_query place = {
        .probe = &source.sha256, .probe_print = source.print, .mark = mark};
    return show(gallery, (whorl_decision_listing){.place = &place}, out, error);
}

static whorl_status run_list(const arguments *args, output *out, whorl_error *error)
{
    return with_gallery(list_decisions, WHORL_GALLERY_READ, args, out, error);
}

const command decision_list_command = {
    .name = "decision list",
    .operands = "GALLERY MARK",
    .summary = "List the conclusions on a mark, and their verifications",
    .description =
        "MARK is a number from 'mark list' or 'latent list'. Each examiner's conclusion\n"
        "is a row. Those on marks that overlap it are listed too.\n",
    .examples = "whorl decision list city.whorl 17\n",
    .optional = {FLAG_FORMAT},
    .run = run_list,
};

static whorl_status add_decision(whorl_gallery *gallery, const arguments *args, output *out,
                                 whorl_error *error)
{
    whorl_comparison compared = {0};
    whorl_finding finding = {.note = args->note};
    whorl_image_source source;
    TRY(read_number(args->operands[2], "print", &compared.print, error));
    TRY(read_conclusion(args->operands[3], &finding.conclusion, error));
    TRY(find_mark(gallery, args, &compared.mark, &source, error));
    compared.probe = source.sha256;
    int64_t decision;
    TRY(whorl_decision_record(gallery, &compared, &finding, &decision, error));
    return show(gallery, (whorl_decision_listing){.number = decision}, out, error);
}

static whorl_status run_add(const arguments *args, output *out, whorl_error *error)
{
    return with_gallery(add_decision, WHORL_GALLERY_WRITE, args, out, error);
}

const command decision_add_command = {
    .name = "decision add",
    .operands = "GALLERY MARK PRINT CONCLUSION",
    .summary = "Conclude on a mark and any enrolled print",
    .description =
        "CONCLUSION is identification, exclusion or inconclusive, and PRINT a number from\n"
        "'search' or 'gallery list'. If another examiner has concluded on the two, this\n"
        "verifies or disputes that, openly; if they are in dispute, it settles it.\n",
    .examples = "whorl decision add city.whorl 17 5120 exclusion --note \"the deltas differ\"\n",
    .optional = {FLAG_NOTE, FLAG_ACTOR, FLAG_FORMAT},
    .run = run_add,
};
