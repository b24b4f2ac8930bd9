#include "command.h"
#include "evidence.h"
#include "followed.h"
#include "paths.h"
#include "source.h"

static const column columns[] = {
    {.name = "score", .kind = COLUMN_FIXED, .decimals = 2},
    {.name = "fmr", .kind = COLUMN_RATE},
    {.name = "decision", .kind = COLUMN_TEXT},
    {.name = "pairs", .kind = COLUMN_INTEGER},
    {.name = "rotation", .kind = COLUMN_FIXED},
    {.name = "mirrored", .kind = COLUMN_TEXT},
    {.name = "quality_a", .kind = COLUMN_INTEGER},
    {.name = "quality_b", .kind = COLUMN_INTEGER},
    {.name = "paired_minutiae", .kind = COLUMN_JSON},
};

static whorl_status load(source *in, const char *path, const arguments *args, whorl_error *error)
{
    TRY(check_not_input(args->picture, path, error));
    TRY(check_not_markup(args->picture, args, error));
    TRY(source_open(in, path, true, args, error));
    const whorl_extract_options options = extract_options(args);
    return source_extract(in, &options, error);
}

/* What is said of the mark does not hold for the print. */
static arguments for_second(const arguments *args)
{
    arguments plain = *args;
    plain.latent = plain.light_ridges = false;
    plain.roi.count = 0;
    plain.markup = NULL;
    plain.given[FLAG_ORIENTATION] = plain.given[FLAG_ROTATION] = plain.given[FLAG_MIRRORED] = false;
    return plain;
}

/* Notes go with the next outcome, so each file's are told just before its own. */
static void finish(const source *in, bool limit_rotation, const arguments *args, output *out)
{
    exhibit examined = in->examined;
    examined.steering.pose.limit_rotation = limit_rotation;
    const phrases facts = followed_in(&examined, FOR_COMPARING, args);
    source_note(in, args, out);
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
        {.text = match->fmr <= args->fmr ? "match" : "no-match"},
        {.integer = (int64_t)match->pair_count},
        {.real = match->rotation},
        {.text = match->mirrored ? "yes" : "no"},
        {.integer = whorl_template_describe(a->features).quality},
        {.integer = whorl_template_describe(b->features).quality},
        {.json = pairs},
    };
    output_record(out, columns, COUNT_OF(columns), record);
    const arguments plain = for_second(args);
    finish(a, limit_rotation, args, out);
    finish(b, false, &plain, out);
    if (!args->picture)
        return WHORL_OK;
    return whorl_draw_match((whorl_pictured_print){a->print->image, a->features},
                            (whorl_pictured_print){b->print->image, b->features}, match,
                            args->picture, error);
}

static whorl_status compare(const source *a, const source *b, const arguments *args, output *out,
                            whorl_error *error)
{
    whorl_steering steering = whorl_steering_against(&a->examined.steering, b->print);
    steering.pose.limit_rotation |= args->given[FLAG_ROTATION] || args->given[FLAG_ORIENTATION];
    whorl_query query;
    whorl_match *match = NULL;
    whorl_status status = whorl_query_create(a->features, &steering, &query, error);
    if (status == WHORL_OK)
        status = whorl_compare_query(&query, b->features, &match, error);
    if (status == WHORL_OK)
        status = report(a, b, match, steering.pose.limit_rotation, args, out, error);
    whorl_match_free(match);
    whorl_query_release(&query);
    return status;
}

static whorl_status run(const arguments *args, output *out, whorl_error *error)
{
    const arguments plain = for_second(args);
    source a = {0}, b = {0};
    whorl_status status = load(&a, args->operands[0], args, error);
    if (status == WHORL_OK)
        status = load(&b, args->operands[1], &plain, error);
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
    .optional = {FLAG_FMR, FLAG_LATENT, IMAGE_FLAGS, POSE_FLAGS, FLAG_PICTURE, FLAG_PRINT,
                 READ_FLAGS, FLAG_FAST, FLAG_DEVICE, FLAG_THREADS, FLAG_FORMAT},
    .run = run,
};
