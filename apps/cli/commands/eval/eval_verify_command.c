#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/commands/command.h"
#include "cli/commands/eval/eval_files.h"
#include "cli/commands/eval/verification.h"
#include "cli/input/probe_batch.h"
#include "cli/output/csv_file.h"
#include "common/paths.h"

static const column score_columns[] = {
    {.name = "probe", .kind = COLUMN_TEXT},
    {.name = "id", .kind = COLUMN_TEXT},
    {.name = "score", .kind = COLUMN_FIXED, .decimals = 2},
    {.name = "mated", .kind = COLUMN_INTEGER},
    {.name = "fmr", .kind = COLUMN_RATE},
    {.name = "probe_quality", .kind = COLUMN_FIXED},
    {.name = "probe_minutiae", .kind = COLUMN_INTEGER},
};

typedef struct pair_test {
    verification set;
    whorl_file_list *files;
    whorl_scores *given;
    whorl_template *prints[MAX_VERIFIED_PRINTS]; /* NULL where refused */
    int qualities[MAX_VERIFIED_PRINTS];
    size_t extracted;
    csv_file scores;
} pair_test;

static bool names_a_finger(const void *user, const whorl_file *file)
{
    (void)user;
    return finger_length(file->name) > 0;
}

static whorl_status check_namesakes(const whorl_file *a, const whorl_file *b, whorl_error *error)
{
    if (!is_same_finger(a->name, b->name))
        return WHORL_OK;
    const size_t length = folder_length(a->path);
    if (length != folder_length(b->path) || strncmp(a->path, b->path, length) != 0)
        return fail(error, WHORL_ERR_CONFLICT,
                    "%s and %s may or may not be one finger; keep each set in one folder, and "
                    "evaluate one set at a time",
                    a->path, b->path);
    if (strcmp(a->name, b->name) == 0)
        return fail(error, WHORL_ERR_CONFLICT, "%s and %s name the same impression; remove one",
                    a->path, b->path);
    return WHORL_OK;
}

static whorl_status list_prints(pair_test *test, output *out, whorl_error *error)
{
    const eval_selection named = {names_a_finger, NULL, "not named FINGER_IMPRESSION"};
    TRY(eval_list_files(test->set.args, 0, named, out, &test->files, error));
    for (size_t i = 0; i < whorl_file_list_count(test->files); i++) {
        const whorl_file *file = whorl_file_list_at(test->files, i);
        TRY(verification_add(&test->set, file->name, error));
        for (size_t earlier = 0; earlier < i; earlier++)
            TRY(check_namesakes(whorl_file_list_at(test->files, earlier), file, error));
    }
    return WHORL_OK;
}

static whorl_status keep_prints(void *user, probe *const *batch, size_t count, whorl_error *error)
{
    pair_test *test = user;
    for (size_t i = 0; i < count; i++) {
        whorl_probe_input *input = &batch[i]->input;
        const char *path = batch[i]->file->path;
        probe_tell_notes(batch[i]);
        if (input->number > 1)
            return fail(error, WHORL_ERR_FORMAT, "%s: holds several prints; give each its own file",
                        path);
        if (input->features)
            TRY(prefix_error(error, whorl_print_check_reading(&input->print, error), path));
        test->qualities[test->extracted] = input->quality;
        test->prints[test->extracted++] = input->features;
        input->features = NULL;
        probe_tell_outcome(batch[i]);
    }
    return WHORL_OK;
}

static void write_scores(pair_test *test)
{
    const verification *set = &test->set;
    size_t pair = 0;
    for (size_t later = 1; later < set->print_count; later++) {
        for (size_t earlier = 0; earlier < later; earlier++, pair++) {
            const whorl_template *features = test->prints[earlier];
            const whorl_template_info about =
                features ? whorl_template_describe(features) : (whorl_template_info){0};
            csv_file_row(&test->scores,
                         (cell[]){{.text = set->names[earlier]},
                                  {.text = set->names[later]},
                                  {.real = set->trials[pair].score},
                                  {.integer = set->trials[pair].mated},
                                  {.real = set->fmrs[pair]},
                                  {.real = features ? (double)test->qualities[earlier] : NAN},
                                  {.integer = (int64_t)about.minutia_count}});
        }
    }
}

static whorl_status compare_prints(pair_test *test, output *out, whorl_error *error)
{
    verification *set = &test->set;
    const arguments *args = set->args;
    TRY(verification_pair(set, true, error));
    TRY(csv_file_open(&test->scores, error));
    TRY(probes_run(test->files, (batch_job){keep_prints, test, "Extracting", .use = FOR_EXTRACTING},
                   args, out, error));

    const whorl_overrides overrides = probe_overrides(args);
    const whorl_probe_options options = whorl_overrides_steering(&overrides).pose;
    const whorl_progress progress = console_progress("Comparing");
    TRY(whorl_score_pairs((const whorl_template *const *)test->prints, set->print_count, &options,
                          args->threads, &progress, set->trials, set->fmrs, error));
    if (args->scores)
        write_scores(test);
    return WHORL_OK;
}

static whorl_status read_scores(pair_test *test, output *out, whorl_error *error)
{
    const arguments *args = test->set.args;
    TRY(whorl_scores_read_as(args->from_scores, args->encoding, args->lower_is_better, &test->given,
                             error));
    TRY(verification_read(&test->set, test->given, error));
    output_done(out, args->from_scores);
    return WHORL_OK;
}

static whorl_status evaluate(pair_test *test, output *out, whorl_error *error)
{
    const arguments *args = test->set.args;
    if (!test->set.source)
        return fail_usage(error, "eval verify needs DIR or --from-scores");
    TRY(eval_check_flags(args, error));
    if (args->operand_count > 0)
        TRY(list_prints(test, out, error));
    TRY(args->from_scores ? read_scores(test, out, error) : compare_prints(test, out, error));
    return verification_show(&test->set, out, error);
}

static whorl_status run(const arguments *args, output *out, whorl_error *error)
{
    pair_test test = {
        .set = {.args = args,
                .source = args->operand_count ? args->operands[0] : args->from_scores},
        .scores = {.path = args->scores,
                   .columns = score_columns,
                   .column_count = COUNT_OF(score_columns)},
    };
    const whorl_status status = evaluate(&test, out, error);
    free(test.set.trials);
    free(test.set.fmrs);
    for (size_t i = 0; i < test.extracted; i++)
        whorl_template_free(test.prints[i]);
    whorl_scores_free(test.given);
    whorl_file_list_free(test.files);
    return csv_file_close(&test.scores, status, error);
}

const command eval_verify_command = {
    .name = "eval verify",
    .operands = "[DIR]",
    .summary = "Measure the error rates of one-to-one comparison (EER)",
    .description =
        "Compares every pair of the files in DIR, which are named FINGER_IMPRESSION,\n"
        "such as 101_1.png. Shows the equal error rate, and the false non-match rate\n"
        "when false matches are held to 1 in 100, 1 in 1000 and none. A refused file\n"
        "scores lowest in all its pairs. The 95% intervals come from drawing the fingers\n"
        "again at random. With --from-scores, DIR is optional and only lists the prints.\n"
        "A second table compares the false matches claimed with those observed.\n",
    .examples = "whorl eval verify prints/\n"
                "whorl eval verify prints/ --plot det.svg --scores scores.csv\n"
                "whorl eval verify --from-scores theirs.csv --lower-is-better --curve det.csv\n",
    .optional = {FLAG_PLOT, FLAG_CALIBRATION_PLOT, FLAG_CURVE, FLAG_SCORES, FLAG_OVERWRITE,
                 FLAG_FROM_SCORES, FLAG_LOWER_IS_BETTER, FLAG_ENCODING, FLAG_SEED, FLAG_FAST,
                 FLAG_ROTATION, READ_FLAGS, DEVICE_FLAGS, FLAG_THREADS, FLAG_FORMAT},
    .run = run,
};
