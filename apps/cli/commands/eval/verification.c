#include "cli/commands/eval/verification.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/commands/eval/calibration.h"
#include "cli/commands/eval/eval_files.h"
#include "cli/output/csv_file.h"
#include "common/failure.h"

#define PERCENT(title)                                                                             \
    {                                                                                              \
        .name = (title), .kind = COLUMN_FIXED, .decimals = 2                                       \
    }
#define FIGURE(title) PERCENT(title "_percent"), PERCENT(title "_low"), PERCENT(title "_high")
#define FIGURE_CELLS(rate, interval)                                                               \
    {.real = 100 * (rate)}, {.real = 100 * (interval).low},                                        \
    {                                                                                              \
        .real = 100 * (interval).high                                                              \
    }

static const column figure_columns[] = {
    {.name = "files", .kind = COLUMN_INTEGER},
    {.name = "refused", .kind = COLUMN_INTEGER},
    {.name = "mated_pairs", .kind = COLUMN_INTEGER},
    {.name = "unmated_pairs", .kind = COLUMN_INTEGER},
    FIGURE("eer"),
    FIGURE("fmr100"),
    FIGURE("fmr1000"),
    FIGURE("zero_fmr"),
};

static const column curve_columns[] = {
    {.name = "threshold", .kind = COLUMN_FIXED, .decimals = CURVE_DECIMALS},
    {.name = "fmr", .kind = COLUMN_FIXED, .decimals = CURVE_DECIMALS},
    {.name = "fnmr", .kind = COLUMN_FIXED, .decimals = CURVE_DECIMALS},
};

size_t finger_length(const char *name)
{
    const char *mark = strrchr(name, '_');
    return mark && mark[1] ? (size_t)(mark - name) : 0;
}

whorl_status verification_add(verification *test, const char *name, whorl_error *error)
{
    if (test->print_count == MAX_VERIFIED_PRINTS)
        return fail(error, WHORL_ERR_LIMIT, "%s: holds more than the limit of %d prints",
                    test->source, MAX_VERIFIED_PRINTS);
    test->names[test->print_count++] = name;
    return WHORL_OK;
}

bool is_same_finger(const char *a, const char *b)
{
    const size_t length = finger_length(a);
    return length == finger_length(b) && strncmp(a, b, length) == 0;
}

static void number_fingers(verification *test)
{
    uint32_t count = 0;
    for (size_t i = 0; i < test->print_count; i++) {
        size_t first = 0;
        while (!is_same_finger(test->names[first], test->names[i]))
            first++;
        test->fingers[i] = first == i ? count++ : test->fingers[first];
    }
}

whorl_status verification_pair(verification *test, bool with_fmrs, whorl_error *error)
{
    const size_t count = test->print_count;
    const size_t room = count * (count - 1) / 2 + 1;
    test->trials = calloc(room, sizeof *test->trials);
    test->fmrs = with_fmrs ? calloc(room, sizeof *test->fmrs) : NULL;
    if (!test->trials || (with_fmrs && !test->fmrs))
        return fail_memory(error);
    number_fingers(test);

    size_t mated = 0;
    for (size_t later = 1; later < count; later++) {
        for (size_t earlier = 0; earlier < later; earlier++) {
            const whorl_trial trial = {-INFINITY, test->fingers[earlier] == test->fingers[later]};
            if (with_fmrs)
                test->fmrs[test->trial_count] = NAN;
            test->trials[test->trial_count++] = trial;
            mated += trial.mated;
        }
    }
    if (mated == 0 || mated == test->trial_count)
        return fail(error, WHORL_ERR_NOT_FOUND,
                    "%s: needs at least two fingers, and two impressions of one of them",
                    test->source);
    return WHORL_OK;
}

/* The prints that have no score in any pair. */
static size_t count_refused(const verification *test)
{
    bool scored[MAX_VERIFIED_PRINTS] = {false};
    const whorl_trial *trial = test->trials;
    for (size_t later = 1; later < test->print_count; later++)
        for (size_t earlier = 0; earlier < later; earlier++)
            if (isfinite(trial++->score))
                scored[earlier] = scored[later] = true;
    size_t refused = 0;
    for (size_t i = 0; i < test->print_count; i++)
        refused += !scored[i];
    return refused;
}

static whorl_status write_curves(const arguments *args, const whorl_det *det, whorl_error *error)
{
    if (args->plot)
        TRY(whorl_plot_det(det, args->plot, error));
    csv_file points = {
        .path = args->curve, .columns = curve_columns, .column_count = COUNT_OF(curve_columns)};
    TRY(csv_file_open(&points, error));
    for (const whorl_det_point *point = det->points; point < det->points + det->point_count;
         point++)
        if (isfinite(point->threshold))
            csv_file_row(&points, (cell[]){{.real = threshold_as_given(args, point->threshold)},
                                           {.real = point->fmr},
                                           {.real = point->fnmr}});
    return csv_file_close(&points, WHORL_OK, error);
}

/* Pairs are grouped by the finger of their probe. */
static whorl_status show_calibration(const verification *test, output *out, whorl_error *error)
{
    whorl_non_mates *groups = calloc(test->print_count, sizeof *groups);
    if (!groups)
        return fail_memory(error);
    const double *fmr = test->fmrs;
    for (size_t later = 1; later < test->print_count; later++)
        for (size_t earlier = 0; earlier < later; earlier++, fmr++)
            if (test->fingers[earlier] != test->fingers[later])
                whorl_count_non_mate(&groups[test->fingers[earlier]], *fmr);
    const whorl_status status =
        calibration_show(groups, test->print_count, NULL, test->args, out, error);
    free(groups);
    return status;
}

whorl_status verification_show(verification *test, output *out, whorl_error *error)
{
    const size_t refused = count_refused(test);
    if (refused == test->print_count)
        return fail(error, WHORL_ERR_POOR, "%s: holds no usable pair of prints", test->source);
    whorl_det_intervals within;
    TRY(whorl_det_bootstrap(test->trials, test->fingers, test->print_count, test->args->seed,
                            &within, error));
    whorl_det *det;
    TRY(whorl_det_create(test->trials, test->trial_count, &det, error));

    const cell figures[] = {
        {.integer = (int64_t)test->print_count},    {.integer = (int64_t)refused},
        {.integer = (int64_t)det->mated},           {.integer = (int64_t)det->unmated},
        FIGURE_CELLS(det->eer, within.eer),         FIGURE_CELLS(det->fmr100, within.fmr100),
        FIGURE_CELLS(det->fmr1000, within.fmr1000), FIGURE_CELLS(det->zero_fmr, within.zero_fmr),
    };
    output_record(out, figure_columns, COUNT_OF(figure_columns), figures);
    const whorl_status status = write_curves(test->args, det, error);
    whorl_det_free(det);
    return status == WHORL_OK && test->fmrs ? show_calibration(test, out, error) : status;
}
