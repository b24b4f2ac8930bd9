#include "cli/commands/command.h"
#include "cli/commands/search/comparing.h"
#include "cli/input/followed.h"
#include "common/evidence.h"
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
    {.name = "paired_minutiae", .kind = COLUMN_JSON},
};

static whorl_status load(source *in, const char *path, const arguments *args, output *out,
                         whorl_error *error)
{
    TRY(check_not_input(args->picture, path, error));
    TRY(check_not_markup(args->picture, args, error));
    TRY(source_read(in, path, true, args, error));
    const whorl_extract_options options = extract_options(args);
    const whorl_status status = source_extract(in, &options, error);
    if (status != WHORL_OK)
        note_resolution(out, path, &in->examined.resolution);
    return status;
}

/* Notes go with the next outcome, so each file's are told just before its own. */
static void finish(const source *in, bool limit_rotation, const arguments *args, output *out)
{
    exhibit examined = in->examined;
    examined.steering.pose.limit_rotation = limit_rotation;
    const strbuf facts = followed_in(&examined, FOR_COMPARING, args);
    source_note(in, args, out);
    note_resolution(out, in->path, &in->examined.resolution);
    followed_tell(&facts, in->path, 0, out);
    output_done(out, in->path);
}

static whorl_status report(const source *a, const source *b, const whorl_match *match,
                           bool limit_rotation, const arguments *args, output *out,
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
        {.integer = whorl_template_describe(a->features).quality},
        {.integer = whorl_template_describe(b->features).quality},
        {.json = pairs},
    };
    output_record(out, columns, COUNT_OF(columns), record);
    const arguments plain = for_second(args);
    const whorl_note doubt = comparison_note(a, b, match, args);
    if (doubt.text[0])
        output_note(out, a->path, doubt.text);
    finish(a, limit_rotation, args, out);
    finish(b, false, &plain, out);
    if (!args->picture)
        return WHORL_OK;
    return whorl_draw_match(
        (whorl_pictured_print){.image = a->print->image, .features = a->features},
        (whorl_pictured_print){.image = b->print->image, .features = b->features}, match,
        args->picture, error);
}

static whorl_status compare(const source *a, const source *b, const arguments *args, output *out,
                            whorl_error *error)
{
    const whorl_steering steering = whorl_probe_input_against(&a->examined, &b->examined);
    whorl_match *match;
    TRY(compare_sources(a, b, &steering, &match, error));
    const whorl_status status = report(a, b, match, steering.pose.limit_rotation, args, out, error);
    whorl_match_free(match);
    return status;
}

static whorl_status run(const arguments *args, output *out, whorl_error *error)
{
    const arguments plain = for_second(args);
    source a = {0}, b = {0};
    whorl_status status = load(&a, args->operands[0], args, out, error);
    if (status == WHORL_OK)
        status = load(&b, args->operands[1], &plain, out, error);
    if (status == WHORL_OK)
        status = check_overwrite(args->picture, args->overwrite, error);
    if (status == WHORL_OK)
        status = compare(&a, &b, args, out, error);
    source_close(&a);
    source_close(&b);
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
                 FLAG_PRINT, READ_FLAGS, FLAG_FAST, FLAG_DEVICE, FLAG_THREADS, FLAG_FORMAT},
    .run = run,
};
