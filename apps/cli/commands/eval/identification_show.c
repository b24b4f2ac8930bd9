/* The figures of an identification test: the CMC, the open set, and the calibration. */
#include <math.h>
#include <stdlib.h>

#include "cli/commands/eval/calibration.h"
#include "cli/commands/eval/eval_files.h"
#include "cli/commands/eval/identification.h"
#include "cli/output/csv_file.h"
#include "common/console.h"
#include "common/json.h"

/* Always shown beside --fpir, since even a small test resolves it. */
#define LOOSE_FPIR 0.1

static const column rank_columns[] = {
    {.name = "rank", .kind = COLUMN_INTEGER},
    {.name = "found", .kind = COLUMN_INTEGER},
    {.name = "of", .kind = COLUMN_INTEGER},
    {.name = "percent", .kind = COLUMN_FIXED, .decimals = 2},
    {.name = "low", .kind = COLUMN_FIXED, .decimals = 2},
    {.name = "high", .kind = COLUMN_FIXED, .decimals = 2},
    {.name = "logged", .kind = COLUMN_BOOLEAN}, /* shown only if it is false */
};

static const column curve_columns[] = {
    {.name = "curve", .kind = COLUMN_TEXT},
    {.name = "rank", .kind = COLUMN_FIXED},
    {.name = "rate", .kind = COLUMN_FIXED, .decimals = CURVE_DECIMALS},
    {.name = "threshold", .kind = COLUMN_FIXED, .decimals = CURVE_DECIMALS},
    {.name = "fpir", .kind = COLUMN_FIXED, .decimals = CURVE_DECIMALS},
    {.name = "fnir", .kind = COLUMN_FIXED, .decimals = CURVE_DECIMALS},
};

typedef struct curves {
    double *rates; /* the CMC */
    size_t rate_count;
    whorl_det *open_set; /* NULL if no probe has its mate enrolled */
    csv_file points;
} curves;

/* So many out of so many, with the percentage and its interval. */
typedef struct proportion {
    size_t count, of;
    double percent, low, high;
} proportion;

static double to_percent(double rate)
{
    return round(rate * 1e4) / 100;
}

static proportion proportion_of(size_t count, size_t of)
{
    const whorl_interval interval = whorl_wilson(count, of);
    return (proportion){count, of, to_percent((double)count / (double)of), to_percent(interval.low),
                        to_percent(interval.high)};
}

static proportion proportion_at(double rate, size_t of)
{
    return proportion_of((size_t)llround(rate * (double)of), of);
}

static json_t *proportion_to_json(proportion part)
{
    return json_pack("{sI sI sf sf sf}", "count", (json_int_t)part.count, "of", (json_int_t)part.of,
                     "percent", part.percent, "low", part.low, "high", part.high);
}

/* CSV holds one table only, so there the line goes to standard error. */
static void say_proportion(const arguments *args, const char *label, proportion part)
{
    char line[WHORL_MESSAGE_SIZE];
    snprintf(line, sizeof line, "%-38s %6.2f%% (%.2f to %.2f), %zu of %zu", label, part.percent,
             part.low, part.high, part.count, part.of);
    if (args->format == FORMAT_TABLE)
        puts(line);
    else if (args->format == FORMAT_CSV)
        console_say("%s", line);
}

static json_t *show_fnir(const identification *test, const whorl_det *open_set, double fpir)
{
    const whorl_det_point point = whorl_det_at(open_set, fpir);
    const proportion missed = proportion_at(point.fnmr, test->mated);
    const bool resolved = 1 / (double)test->count <= fpir;
    char label[64];
    snprintf(label, sizeof label, "FNIR at FPIR %g%s", fpir, resolved ? "" : " (unresolved)");
    say_proportion(test->args, label, missed);
    if (!resolved) {
        fflush(stdout);
        console_say(
            "too few searches to resolve an FPIR of %g, which takes %.0f, not %zu; its FNIR "
            "is that with no false hit at all",
            fpir, ceil(1 / fpir), test->count);
    }
    const double threshold = threshold_as_given(test->args, point.threshold);
    return json_pack("{sf sb so so so}", "fpir", fpir, "resolved", resolved, "threshold",
                     isfinite(threshold) ? json_real(threshold) : json_null(), "fnir",
                     proportion_to_json(missed), "false_hits",
                     proportion_to_json(proportion_at(point.fmr, test->count)));
}

static void show_open_set(const identification *test, const whorl_det *open_set, output *out)
{
    json_t *figures = append_or_free(json_array(), show_fnir(test, open_set, test->args->fpir));
    if (test->args->fpir != LOOSE_FPIR)
        figures = append_or_free(figures, show_fnir(test, open_set, LOOSE_FPIR));
    output_field(out, "open_set", figures);
}

static void show_decisions(const identification *test, output *out)
{
    json_t *missed_hits = json_null();
    if (test->mated) {
        const proportion missed = proportion_of(test->mated - test->true_hits, test->mated);
        say_proportion(test->args, "Hit decision: mate missed", missed);
        missed_hits = proportion_to_json(missed);
    }
    const proportion false_hits = proportion_of(test->false_hits, test->count);
    say_proportion(test->args, "Hit decision: false hit, mate left out", false_hits);
    output_field(
        out, "decision",
        json_pack("{so so}", "missed", missed_hits, "false_hits", proportion_to_json(false_hits)));
}

static void show_ranks(const identification *test, const curves *traced, output *out)
{
    output_columns(out, rank_columns, COUNT_OF(rank_columns) - !test->unlogged);
    for (size_t i = 0; i < traced->rate_count; i++) {
        const proportion found = proportion_at(traced->rates[i], test->count);
        output_row(out, (cell[]){{.integer = (int64_t)i + 1},
                                 {.integer = (int64_t)found.count},
                                 {.integer = (int64_t)found.of},
                                 {.real = found.percent},
                                 {.real = found.low},
                                 {.real = found.high},
                                 {.boolean = !test->unlogged}});
    }
    output_flush(out);
    if (test->args->format == FORMAT_TABLE)
        putchar('\n');
}

static void write_points(const arguments *args, curves *traced)
{
    const cell none = {.real = NAN};
    for (size_t i = 0; i < traced->rate_count; i++)
        csv_file_row(&traced->points, (cell[]){{.text = "cmc"},
                                               {.real = (double)i + 1},
                                               {.real = traced->rates[i]},
                                               none,
                                               none,
                                               none});
    for (size_t i = 0; traced->open_set && i < traced->open_set->point_count; i++) {
        const whorl_det_point *point = &traced->open_set->points[i];
        if (isfinite(point->threshold))
            csv_file_row(&traced->points,
                         (cell[]){{.text = "det"},
                                  none,
                                  none,
                                  {.real = threshold_as_given(args, point->threshold)},
                                  {.real = point->fmr},
                                  {.real = point->fnmr}});
    }
}

static whorl_status trace(const identification *test, curves *traced, whorl_error *error)
{
    const size_t top = (size_t)test->args->top;
    const size_t longest = test->longest_list ? test->longest_list : 1;
    traced->rate_count = top < longest ? top : longest;
    traced->rates = calloc(traced->rate_count, sizeof *traced->rates);
    if (!traced->rates)
        return fail_memory(error);
    whorl_cmc(test->results, test->count, traced->rates, traced->rate_count);
    return test->mated ? whorl_open_set_create(test->results, test->count, &traced->open_set, error)
                       : WHORL_OK;
}

static whorl_status show_calibration(const identification *test, output *out, whorl_error *error)
{
    const arguments *args = test->args;
    const bool screened =
        !args->from_scores && !args->exhaustive && test->longest_list > (size_t)args->top;
    const char *footnote =
        screened ? "Without --exhaustive, false matches off the short list are not counted." : NULL;
    return calibration_show(test->non_mates, test->count, footnote, args, out, error);
}

static whorl_status show(const identification *test, curves *traced, output *out,
                         whorl_error *error)
{
    const arguments *args = test->args;
    TRY(trace(test, traced, error));
    show_ranks(test, traced, out);
    if (traced->open_set)
        show_open_set(test, traced->open_set, out);
    if (test->decides)
        show_decisions(test, out);
    output_field(out, "probes", json_incref(test->details));
    if (test->claims)
        TRY(show_calibration(test, out, error));

    TRY(csv_file_open(&traced->points, error));
    write_points(args, traced);
    return args->plot
               ? whorl_plot_cmc(traced->rates, traced->rate_count, test->count, args->plot, error)
               : WHORL_OK;
}

whorl_status identification_show(const identification *test, output *out, whorl_error *error)
{
    curves traced = {.points = {.path = test->args->curve,
                                .columns = curve_columns,
                                .column_count = COUNT_OF(curve_columns)}};
    const whorl_status status = show(test, &traced, out, error);
    free(traced.rates);
    whorl_det_free(traced.open_set);
    return csv_file_close(&traced.points, status, error);
}
