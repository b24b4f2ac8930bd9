#include "cli/commands/eval/calibration.h"

#include <string.h>

#include "common/failure.h"

static const column columns[] = {
    {.name = "claimed_fmr", .kind = COLUMN_RATE},
    {.name = "comparisons", .kind = COLUMN_INTEGER},
    {.name = "expected", .kind = COLUMN_FIXED, .decimals = 2},
    {.name = "observed", .kind = COLUMN_INTEGER},
    {.name = "ratio", .kind = COLUMN_FIXED, .decimals = 2},
    {.name = "low", .kind = COLUMN_FIXED, .decimals = 2},
    {.name = "high", .kind = COLUMN_FIXED, .decimals = 2},
    {.name = "cut_short", .kind = COLUMN_BOOLEAN},
};

whorl_status calibration_check(const arguments *args, bool has_columns, const char *needed,
                               whorl_error *error)
{
    if (has_columns || !args->calibration_plot)
        return WHORL_OK;
    return fail(error, WHORL_ERR_FORMAT, "%s: --calibration-plot needs %s beside every score",
                args->from_scores, needed);
}

static void show_footnotes(const whorl_calibration *all, const char *footnote)
{
    if (all->claim_count == 0)
        puts("\nThere are too few comparisons of non-mates to check a claimed false-match rate.");
    else if (footnote)
        puts(footnote);
    if (all->claims[0].cut_short)
        puts("A count that is cut short is too low, and gives no ratio; raise --top.");
}

whorl_status calibration_show(const whorl_non_mates *groups, size_t count, const char *footnote,
                              const arguments *args, output *out, whorl_error *error)
{
    const whorl_calibration all = whorl_calibration_of(groups, count);
    cell cells[WHORL_MAX_CLAIMS * COUNT_OF(columns)];
    for (size_t i = 0; i < all.claim_count; i++) {
        const whorl_claim *claim = &all.claims[i];
        const cell row[COUNT_OF(columns)] = {
            {.real = claim->fmr},           {.integer = (int64_t)all.comparisons},
            {.real = claim->expected},      {.integer = (int64_t)claim->observed},
            {.real = claim->ratio},         {.real = claim->interval.low},
            {.real = claim->interval.high}, {.boolean = claim->cut_short},
        };
        memcpy(&cells[i * COUNT_OF(columns)], row, sizeof row);
    }
    output_table(out, "calibration", columns, COUNT_OF(columns), cells, all.claim_count);
    if (args->format == FORMAT_TABLE)
        show_footnotes(&all, footnote);
    return args->calibration_plot ? whorl_plot_calibration(&all, args->calibration_plot, error)
                                  : WHORL_OK;
}
