/* The commands that compare a mark with a print, and conclude on that. */
#include "cli/commands/casework/casework.h"

static void count_pairs(const json_t *paired, json_t *view)
{
    const size_t count = json_array_size(json_object_get(paired, "pairs"));
    json_object_set_new(view, "pair_count", json_integer((json_int_t)count));
}

static whorl_status suggest(whorl_gallery *gallery, int64_t mark, const arguments *args,
                            output *out, whorl_error *error)
{
    static const column COLUMNS[] = {
        {.name = "score", .kind = COLUMN_FIXED, .decimals = 2},
        {.name = "fmr", .kind = COLUMN_RATE},
        {.name = "rotation", .kind = COLUMN_FIXED},
        {.name = "mirrored", .kind = COLUMN_BOOLEAN},
        {.name = "pair_count", .kind = COLUMN_INTEGER},
    };
    const whorl_extract_options how = extract_options(args);
    int64_t print;
    whorl_bytes json;
    json_t *view;
    TRY(read_number(args->operands[2], "print", &print, error));
    TRY(parse_view(whorl_comparison_suggest(gallery, mark, print, &how, &json, error), &json, &view,
                   error));
    count_pairs(view, view);
    output_view(out, COLUMNS, COUNT_OF(COLUMNS), view);
    return WHORL_OK;
}

static whorl_status run_suggest(const arguments *args, output *out, whorl_error *error)
{
    return as_examiner(suggest, "mark", WHORL_GALLERY_WRITE, args, out, error);
}

const command mark_suggest_command = {
    .name = "mark suggest",
    .operands = "GALLERY MARK PRINT",
    .summary = "Show Whorl's pairs between a mark and a print",
    .description =
        "With --format json, 'details' has the pairs. They count for a conclusion only\n"
        "once you have saved them as your own, with 'mark analyse' and 'mark compare'.\n",
    .examples = "whorl mark suggest city.whorl 17 5120 --format json\n",
    .optional = {FLAG_FAST, DEVICE_FLAGS, FLAG_THREADS, FLAG_ACTOR, FLAG_FORMAT},
    .run = run_suggest,
};

static whorl_status save(whorl_gallery *gallery, int64_t mark, int64_t print, const arguments *args,
                         whorl_error *error)
{
    const char *path = args->operands[3];
    whorl_bytes text;
    TRY(whorl_load_text(path, &text, error));
    const whorl_status status = whorl_comparison_save(gallery, mark, print, (const char *)text.data,
                                                      args->from_version, error);
    whorl_bytes_free(&text);
    return prefix_error(error, status, path);
}

static whorl_status compare(whorl_gallery *gallery, int64_t mark, const arguments *args,
                            output *out, whorl_error *error)
{
    static const column COLUMNS[] = {
        {.name = "mark", .kind = COLUMN_INTEGER},
        {.name = "print", .kind = COLUMN_INTEGER},
        {.name = "comparison_version", .kind = COLUMN_INTEGER},
        {.name = "saved"},
        {.name = "pair_count", .kind = COLUMN_INTEGER},
    };
    int64_t print;
    whorl_bytes json;
    json_t *view;
    TRY(read_number(args->operands[2], "print", &print, error));
    if (args->operand_count > 3)
        TRY(save(gallery, mark, print, args, error));
    TRY(parse_view(whorl_comparison_describe(gallery, mark, print, &json, error), &json, &view,
                   error));
    json_object_set(view, "comparison_version", json_object_get(view, "version"));
    count_pairs(json_object_get(view, "comparison"), view);
    output_view(out, COLUMNS, COUNT_OF(COLUMNS), view);
    return WHORL_OK;
}

static whorl_status run_compare(const arguments *args, output *out, whorl_error *error)
{
    return as_examiner(compare, "mark", WHORL_GALLERY_WRITE, args, out, error);
}

const command mark_compare_command = {
    .name = "mark compare",
    .operands = "GALLERY MARK PRINT [FILE]",
    .summary = "Save or show your pairs between a mark and a print",
    .description =
        "FILE is JSON: the print's features, and pairs of their ids with those of your\n"
        "analysis, as {\"features\": [{\"id\": 7, \"x\": 96, \"y\": 140}], \"pairs\": [{\"mark\": "
        "1,\n"
        "\"print\": 7}]}. Any save but the first needs --from-version. With --format json,\n"
        "'details' has what is saved.\n",
    .examples = "whorl mark compare city.whorl 17 5120 pairs.json\n",
    .optional = {FLAG_FROM_VERSION, FLAG_ACTOR, FLAG_FORMAT},
    .run = run_compare,
};

static whorl_status conclude(whorl_gallery *gallery, int64_t mark, const arguments *args,
                             output *out, whorl_error *error)
{
    static const column COLUMNS[] = {
        {.name = "decision", .kind = COLUMN_INTEGER}, {.name = "role"}, {.name = "standing"}};
    const whorl_verification how = args->openly ? WHORL_VERIFY_OPENLY : WHORL_VERIFY_BLIND;
    whorl_finding finding = {.note = args->note};
    int64_t print;
    whorl_bytes json;
    json_t *view;
    TRY(read_number(args->operands[2], "print", &print, error));
    TRY(read_conclusion(args->operands[3], &finding.conclusion, error));
    TRY(parse_view(whorl_comparison_conclude(gallery, mark, print, &finding, how, &json, error),
                   &json, &view, error));
    output_view(out, COLUMNS, COUNT_OF(COLUMNS), view);
    return WHORL_OK;
}

static whorl_status run_conclude(const arguments *args, output *out, whorl_error *error)
{
    return as_examiner(conclude, "mark", WHORL_GALLERY_WRITE, args, out, error);
}

const command mark_conclude_command = {
    .name = "mark conclude",
    .operands = "GALLERY MARK PRINT CONCLUSION",
    .summary = "Conclude on your saved analysis and pairs",
    .description =
        "CONCLUSION is identification, exclusion or inconclusive. It joins the queue for\n"
        "a blind verification, or ends the review that you hold.\n",
    .examples = "whorl mark conclude city.whorl 17 5120 identification --note \"14 pairs\"\n",
    .optional = {FLAG_NOTE, FLAG_OPENLY, FLAG_ACTOR, FLAG_FORMAT},
    .run = run_conclude,
};
