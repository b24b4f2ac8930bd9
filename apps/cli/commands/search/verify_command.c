#include "cli/commands/command.h"
#include "cli/input/notes.h"
#include "common/paths.h"

static const column columns[] = {
    {.name = "score", .kind = COLUMN_FIXED, .decimals = 2},
    {.name = "fmr", .kind = COLUMN_RATE},
    {.name = "decision", .kind = COLUMN_TEXT},
    {.name = "pairs", .kind = COLUMN_INTEGER},
    {.name = "rotation", .kind = COLUMN_FIXED},
    {.name = "mirrored", .kind = COLUMN_BOOLEAN},
    {.name = "quality_a", .kind = COLUMN_INTEGER},
    {.name = "quality_b", .kind = COLUMN_INTEGER},
    {.name = "probe_mark", .kind = COLUMN_FIXED},
    {.name = "probe_marks", .kind = COLUMN_JSON},
    {.name = "paired_minutiae", .kind = COLUMN_JSON},
};

static whorl_status load(whorl_probe_input *in, const char *path, const whorl_overrides *overrides,
                         const arguments *args, output *out, whorl_error *error)
{
    TRY(check_not_input(args->picture, path, error));
    TRY(whorl_probe_input_read(path, overrides, in, error));
    const whorl_extract_options options = extract_options(args);
    const whorl_status status = whorl_probe_input_extract(in, &options, error);
    if (status != WHORL_OK)
        note_probe(out, in);
    return status;
}

/* Notes go with the next outcome, so each file's are told just before its own. */
static void finish(whorl_probe_input in, bool limit_rotation, output *out)
{
    in.steering.pose.limit_rotation = limit_rotation;
    note_probe(out, &in);
    note_markup(out, &in, FOR_COMPARING, false);
    output_done(out, in.file.name);
}

static whorl_status report(const whorl_probe_input *a, const whorl_probe_input *b,
                           const whorl_match *match, const arguments *args, output *out,
                           whorl_error *error)
{
    json_t *pairs = pairs_to_json(match, a->features, b->features);
    if (!pairs)
        return fail_memory(error);
    const cell record[] = {
        {.real = match->score},
        {.real = match->fmr},
        {.text = verify_decision(match->fmr, args)},
        {.integer = (int64_t)match->pair_count},
        {.real = match->rotation},
        {.boolean = match->mirrored},
        {.integer = a->quality},
        {.integer = b->quality},
        {.real = probe_mark_of(match)},
        {.json = found_marks_to_json(&a->marks)},
        {.json = pairs},
    };
    output_record(out, columns, COUNT_OF(columns), record);
    const whorl_note doubt = whorl_explain_no_match(a->features, b->features);
    if (match->fmr > args->fmr && doubt.text[0])
        output_note(out, a->file.name, doubt.text);
    finish(*a, whorl_probe_input_against(a, b).pose.limit_rotation, out);
    finish(*b, false, out);
    if (!args->picture)
        return WHORL_OK;
    return whorl_draw_match(
        (whorl_pictured_print){.image = a->print.image, .features = a->features},
        (whorl_pictured_print){.image = b->print.image, .features = b->features}, match,
        args->picture, error);
}

static whorl_status compare(whorl_probe_input *a, whorl_probe_input *b, const arguments *args,
                            output *out, whorl_error *error)
{
    whorl_overrides of_a = probe_overrides(args);
    of_a.one_of_two = true;
    const whorl_overrides of_b = whorl_overrides_for_second(&of_a);
    TRY(check_not_input(args->picture, args->markup, error));
    TRY(load(a, args->operands[0], &of_a, args, out, error));
    TRY(load(b, args->operands[1], &of_b, args, out, error));
    TRY(check_overwrite(args->picture, args->overwrite, error));
    whorl_match *match;
    TRY(whorl_probe_input_compare(a, b, &match, error));
    const whorl_status status = report(a, b, match, args, out, error);
    whorl_match_free(match);
    return status;
}

static whorl_status run(const arguments *args, output *out, whorl_error *error)
{
    whorl_probe_input a = {0}, b = {0};
    const whorl_status status = compare(&a, &b, args, out, error);
    whorl_probe_input_free(&a);
    whorl_probe_input_free(&b);
    return status;
}

const command verify_command = {
    .name = "verify",
    .operands = "A B",
    .summary = "Decide whether two prints are of one finger",
    .description =
        "Compares two images or templates. The decision is 'match' if an unrelated print\n"
        "would score as high no more often than --fmr, and otherwise 'no-match'; either\n"
        "way the exit status is 0. The options from --latent to --mirrored describe A.\n",
    .examples = "whorl verify monday.png friday.png\n"
                "whorl verify mark.png suspect.png --latent --fmr 1e-6 --picture pairs.png\n",
    .optional = {FLAG_FMR, FLAG_LATENT, IMAGE_FLAGS, POSE_FLAGS, FLAG_PICTURE, FLAG_OVERWRITE,
                 FLAG_PRINT, READ_FLAGS, FLAG_FAST, DEVICE_FLAGS, FLAG_THREADS, FLAG_FORMAT},
    .run = run,
};
