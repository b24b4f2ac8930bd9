#include <stdlib.h>

#include "cli/commands/command.h"
#include "cli/commands/liveness/liveness_people.h"
#include "cli/output/csv_file.h"
#include "common/paths.h"

static const column columns[] = {
    {.name = "apcer", .kind = COLUMN_FIXED, .decimals = 4},
    {.name = "bpcer", .kind = COLUMN_FIXED, .decimals = 4},
    {.name = "hter", .kind = COLUMN_FIXED, .decimals = 4},
    {.name = "attacks_judged", .kind = COLUMN_INTEGER},
    {.name = "attacks_accepted", .kind = COLUMN_INTEGER},
    {.name = "attacks_cannot_judge", .kind = COLUMN_INTEGER},
    {.name = "live_judged", .kind = COLUMN_INTEGER},
    {.name = "live_rejected", .kind = COLUMN_INTEGER},
    {.name = "live_cannot_judge", .kind = COLUMN_INTEGER},
    {.name = "people", .kind = COLUMN_INTEGER},
    {.name = "folds", .kind = COLUMN_INTEGER},
    {.name = "person_from", .kind = COLUMN_TEXT},
    {.name = "recipe", .kind = COLUMN_TEXT},
};

static const column score_columns[] = {
    {.name = "clip", .kind = COLUMN_TEXT},
    {.name = "person", .kind = COLUMN_TEXT},
    {.name = "truth", .kind = COLUMN_TEXT},
    {.name = "score", .kind = COLUMN_FIXED, .decimals = 3},
    {.name = "decision", .kind = COLUMN_TEXT},
    {.name = "reason", .kind = COLUMN_TEXT},
};

typedef struct liveness_test {
    clip_list clips;
    const char *rule;
    whorl_liveness_verdict *verdicts;
    csv_file scores;
} liveness_test;

static void report_clips(liveness_test *test, output *out)
{
    for (size_t i = 0; i < test->clips.sample_count; i++) {
        const whorl_liveness_sample *each = &test->clips.samples[i];
        const whorl_liveness_verdict *verdict = &test->verdicts[i];
        if (verdict->decision == WHORL_CANNOT_JUDGE)
            output_note(out, each->name, verdict->reason);
        output_done(out, each->name);
        csv_file_row(&test->scores,
                     (cell[]){{.text = each->name},
                              {.text = each->person},
                              {.text = each->live ? "live" : "attack"},
                              {.real = verdict->score},
                              {.text = whorl_liveness_decision_name(verdict->decision)},
                              {.text = verdict->reason}});
    }
}

static void report_errors(const whorl_liveness_errors *errors, const char *rule, output *out)
{
    output_record(out, columns, COUNT_OF(columns),
                  (cell[]){{.real = errors->apcer},
                           {.real = errors->bpcer},
                           {.real = errors->hter},
                           {.integer = (int64_t)errors->attacks.judged},
                           {.integer = (int64_t)errors->attacks.wrong},
                           {.integer = (int64_t)errors->attacks.unjudged},
                           {.integer = (int64_t)errors->live.judged},
                           {.integer = (int64_t)errors->live.wrong},
                           {.integer = (int64_t)errors->live.unjudged},
                           {.integer = (int64_t)errors->people},
                           {.integer = (int64_t)errors->folds},
                           {.text = rule},
                           {.text = whorl_liveness_recipe_name(errors->recipe)}});
}

/* Refuses what it can before any video is decoded. */
static whorl_status plan(liveness_test *test, const arguments *args, output *out,
                         whorl_error *error)
{
    clip_list *clips = &test->clips;
    if (args->manifest)
        TRY(check_not_input(args->scores, args->manifest, error));
    TRY(clips_add_labelled(clips, args, args->scores, error));
    TRY(check_overwrite(args->scores, args->overwrite, error));
    TRY(people_assign(clips, args, out, &test->rule, error));
    TRY(clips_gather(clips, false, error));
    if (whorl_liveness_check_people(clips->samples, clips->sample_count, error) != WHORL_OK)
        return fail(error, WHORL_ERR_CONFLICT, "%s; see --person-from and --manifest",
                    error->message);
    test->verdicts = calloc(clips->count, sizeof *test->verdicts);
    return test->verdicts ? csv_file_open(&test->scores, error) : fail_memory(error);
}

static whorl_status evaluate(liveness_test *test, const arguments *args, output *out,
                             whorl_error *error)
{
    clip_list *clips = &test->clips;
    TRY(plan(test, args, out, error));
    TRY(clips_read(clips, args, NULL, NULL, out, error));
    TRY(clips_gather(clips, true, error));
    const whorl_progress progress = console_progress("Training");
    whorl_liveness_errors errors;
    TRY(whorl_liveness_evaluate(clips->samples, clips->sample_count, args->recipe, &progress,
                                test->verdicts, &errors, error));
    report_clips(test, out);
    report_errors(&errors, test->rule, out);
    return WHORL_OK;
}

static whorl_status run(const arguments *args, output *out, whorl_error *error)
{
    liveness_test test = {.scores = {.path = args->scores,
                                     .columns = score_columns,
                                     .column_count = COUNT_OF(score_columns)}};
    const whorl_status status = evaluate(&test, args, out, error);
    free(test.verdicts);
    clips_free(&test.clips);
    return csv_file_close(&test.scores, status, error);
}

const command liveness_eval_command = {
    .name = "liveness eval",
    .operands = "",
    .summary = "Measure liveness errors with people kept apart (HTER)",
    .description =
        "Judges each clip by a model trained without its person. APCER is the share of\n"
        "attacks called live, BPCER that of live clips called attacks, and HTER their\n"
        "mean; clips that cannot be judged are counted apart. The person is given by a\n"
        "manifest with the columns clip,person; or by the sub-folder, if most clips lie\n"
        "in one; or else by the name's prefix, as in ann_1.mp4.\n",
    .examples = "whorl liveness eval --live live/ --attack attack/ --scores scores.csv\n"
                "whorl liveness eval --live live/ --attack attack/ --manifest people.csv\n",
    .required = {FLAG_LIVE, FLAG_ATTACK},
    .optional = {FLAG_PERSON_FROM, FLAG_MANIFEST, FLAG_ENCODING, FLAG_SCORES, FLAG_OVERWRITE,
                 FLAG_RECIPE, FACE_FLAGS},
    .run = run,
};
