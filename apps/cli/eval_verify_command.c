#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "command.h"
#include "eval_files.h"
#include "probes.h"
#include "sheet.h"

enum {
    MAX_FILES = 5000 /* 12.5 million pairs, whose scores take 200 MB */
};

static const column figure_columns[] = {
    {.name = "files", .kind = COLUMN_INTEGER},
    {.name = "refused", .kind = COLUMN_INTEGER},
    {.name = "mated_pairs", .kind = COLUMN_INTEGER},
    {.name = "unmated_pairs", .kind = COLUMN_INTEGER},
    {.name = "eer_percent", .kind = COLUMN_FIXED, .decimals = 2},
    {.name = "fmr100_percent", .kind = COLUMN_FIXED, .decimals = 2},
    {.name = "fmr1000_percent", .kind = COLUMN_FIXED, .decimals = 2},
    {.name = "zero_fmr_percent", .kind = COLUMN_FIXED, .decimals = 2},
};

static const column score_columns[] = {
    {.name = "probe", .kind = COLUMN_TEXT},
    {.name = "print", .kind = COLUMN_TEXT},
    {.name = "score", .kind = COLUMN_FIXED, .decimals = 2},
    {.name = "mated", .kind = COLUMN_INTEGER},
};

typedef struct verification {
    const arguments *args;
    whorl_file_list *files;
    whorl_template *prints[MAX_FILES]; /* NULL where refused */
    size_t print_count, refused;
    whorl_trial *trials; /* in the order of whorl_score_pairs */
    size_t trial_count;
    sheet scores;
    whorl_det *det;
} verification;

/* The length of FINGER in FINGER_IMPRESSION; 0 for a name of another form. */
static size_t finger_length(const whorl_file *file)
{
    const char *mark = strrchr(file->name, '_');
    return mark && mark[1] ? (size_t)(mark - file->name) : 0;
}

static bool names_a_finger(const void *user, const whorl_file *file)
{
    (void)user;
    return finger_length(file) > 0;
}

static size_t folder_length(const whorl_file *file)
{
    const char *slash = strrchr(file->path, '/');
    return slash ? (size_t)(slash - file->path) : 0;
}

static whorl_status label_pair(const whorl_file *a, const whorl_file *b, whorl_trial *trial,
                               whorl_error *error)
{
    trial->mated =
        finger_length(a) == finger_length(b) && strncmp(a->name, b->name, finger_length(a)) == 0;
    if (!trial->mated)
        return WHORL_OK;
    if (folder_length(a) != folder_length(b) || strncmp(a->path, b->path, folder_length(a)) != 0)
        return fail(error, WHORL_ERR_CONFLICT,
                    "%s and %s may or may not be one finger; keep each set in one folder, and "
                    "evaluate one set at a time",
                    a->path, b->path);
    if (strcmp(a->name, b->name) == 0)
        return fail(error, WHORL_ERR_CONFLICT, "%s and %s name the same impression; remove one",
                    a->path, b->path);
    return WHORL_OK;
}

/* Needs only the names, so a set that cannot be evaluated is refused before any work is done. */
static whorl_status label_pairs(verification *test, whorl_error *error)
{
    const char *folder = test->args->operands[0];
    const size_t count = whorl_file_list_count(test->files);
    if (count > MAX_FILES)
        return fail(error, WHORL_ERR_LIMIT, "%s: holds %zu prints; the limit is %d", folder, count,
                    MAX_FILES);
    test->trials = calloc(count * (count - 1) / 2 + 1, sizeof *test->trials);
    if (!test->trials)
        return fail_memory(error);

    size_t mated = 0;
    for (size_t later = 1; later < count; later++) {
        for (size_t earlier = 0; earlier < later; earlier++) {
            whorl_trial *trial = &test->trials[test->trial_count++];
            TRY(label_pair(whorl_file_list_at(test->files, earlier),
                           whorl_file_list_at(test->files, later), trial, error));
            mated += trial->mated;
        }
    }
    if (mated == 0 || mated == test->trial_count)
        return fail(error, WHORL_ERR_NOT_FOUND,
                    "%s: needs at least two fingers, and two impressions of one of them", folder);
    return WHORL_OK;
}

static whorl_status keep_print(void *user, const probe *each, whorl_error *error)
{
    verification *test = user;
    if (each->number > 1)
        return fail(error, WHORL_ERR_FORMAT, "%s: holds several prints; give each its own file",
                    each->file->path);
    whorl_template **kept = &test->prints[test->print_count++];
    if (!each->features) {
        test->refused++;
        return WHORL_OK;
    }
    whorl_bytes bytes;
    TRY(whorl_template_encode(each->features, &bytes, error));
    const whorl_status status = whorl_template_decode(bytes.data, bytes.size, kept, error);
    whorl_bytes_free(&bytes);
    return status;
}

static whorl_status score_pairs(verification *test, whorl_error *error)
{
    const arguments *args = test->args;
    if (test->refused == test->print_count)
        return fail(error, WHORL_ERR_POOR, "%s: holds no usable print", args->operands[0]);
    const whorl_probe_options options = probe_options(args);
    const whorl_progress progress = console_progress("Comparing");
    return whorl_score_pairs((const whorl_template *const *)test->prints, test->print_count,
                             &options, args->threads, &progress, test->trials, error);
}

static void write_scores(verification *test)
{
    const whorl_trial *trial = test->trials;
    for (size_t later = 1; later < test->print_count; later++)
        for (size_t earlier = 0; earlier < later; earlier++, trial++)
            sheet_row(&test->scores,
                      (cell[]){{.text = whorl_file_list_at(test->files, earlier)->name},
                               {.text = whorl_file_list_at(test->files, later)->name},
                               {.real = isinf(trial->score) ? NAN : trial->score},
                               {.integer = trial->mated}});
}

static void show_figures(const verification *test, output *out)
{
    const whorl_det *det = test->det;
    const cell figures[] = {
        {.integer = (int64_t)test->print_count},
        {.integer = (int64_t)test->refused},
        {.integer = (int64_t)det->mated},
        {.integer = (int64_t)det->unmated},
        {.real = 100 * det->eer},
        {.real = 100 * det->fmr100},
        {.real = 100 * det->fmr1000},
        {.real = 100 * det->zero_fmr},
    };
    output_record(out, figure_columns, COUNT_OF(figure_columns), figures);
}

static whorl_status evaluate(verification *test, output *out, whorl_error *error)
{
    const arguments *args = test->args;
    const eval_selection named = {names_a_finger, NULL, "not named FINGER_IMPRESSION"};
    TRY(eval_list_files(args, 0, named, out, &test->files, error));
    TRY(label_pairs(test, error));
    TRY(sheet_open(&test->scores, error));
    TRY(probes_visit(test->files, "Extracting", (probe_visitor){keep_print, test}, args, out,
                     error));
    TRY(score_pairs(test, error));
    write_scores(test);
    TRY(whorl_det_create(test->trials, test->trial_count, &test->det, error));
    show_figures(test, out);
    return args->plot ? whorl_plot_det(test->det, args->plot, error) : WHORL_OK;
}

static whorl_status run(const arguments *args, output *out, whorl_error *error)
{
    verification test = {
        .args = args,
        .scores = {.path = args->scores,
                   .columns = score_columns,
                   .column_count = COUNT_OF(score_columns)},
    };
    const whorl_status status = evaluate(&test, out, error);
    whorl_det_free(test.det);
    free(test.trials);
    for (size_t i = 0; i < test.print_count; i++)
        whorl_template_free(test.prints[i]);
    whorl_file_list_free(test.files);
    return sheet_close(&test.scores, status, error);
}

const command eval_verify_command = {
    .name = "eval verify",
    .operands = "DIR",
    .summary = "Measure the error rates of one-to-one comparison (EER)",
    .description = "Compares every pair of the files in DIR, which are named FINGER_IMPRESSION,\n"
                   "such as 101_1.png. Shows the equal error rate, and the false non-match rate\n"
                   "when false matches are held to 1 in 100, 1 in 1000 and none. A refused file\n"
                   "scores lowest in all its pairs.\n",
    .examples = "whorl eval verify prints/\n"
                "whorl eval verify prints/ --plot det.svg --scores scores.csv\n",
    .optional = {FLAG_PLOT, FLAG_SCORES, FLAG_ROTATION, FLAG_PPI, FLAG_FAST, FLAG_THREADS,
                 FLAG_FORMAT},
    .run = run,
};
