#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "command.h"
#include "eval_files.h"
#include "evidence.h"
#include "presence.h"
#include "probes.h"
#include "searching.h"
#include "sheet.h"
#include "text.h"

static const column curve_columns[] = {
    {.name = "rank", .kind = COLUMN_INTEGER},
    {.name = "found", .kind = COLUMN_INTEGER},
    {.name = "of", .kind = COLUMN_INTEGER},
    {.name = "percent", .kind = COLUMN_FIXED, .decimals = 2},
};

static const column score_columns[] = {
    {.name = "probe", .kind = COLUMN_TEXT},
    {.name = "id", .kind = COLUMN_TEXT},
    {.name = "position", .kind = COLUMN_INTEGER},
    {.name = "score", .kind = COLUMN_FIXED, .decimals = 2},
    {.name = "mated", .kind = COLUMN_INTEGER},
};

typedef struct identification {
    const arguments *args;
    arguments search_args; /* asks for one candidate more, to show a tie at the last rank */
    whorl_truth *truth;
    whorl_file_list *files;
    searching ready;
    sheet scores;

    size_t *ranks; /* one for each probe so far; 0 is a miss */
    size_t probe_count, capacity;
    json_t *details; /* NULL unless the output is JSON */
} identification;

static bool is_listed(const void *truth, const whorl_file *file)
{
    return whorl_truth_has_mate(truth, file->name);
}

static whorl_status rank_mate(identification *test, const char *name,
                              const whorl_candidates *candidates, size_t *rank, whorl_error *error)
{
    const size_t count = whorl_candidates_count(candidates);
    whorl_trial *trials = calloc(count + 1, sizeof *trials);
    if (!trials)
        return fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        const whorl_candidate *each = whorl_candidates_at(candidates, i);
        trials[i] =
            (whorl_trial){each->match.score, whorl_truth_is_mate(test->truth, name, each->id)};
        sheet_row(&test->scores, (cell[]){{.text = name},
                                          {.text = each->id},
                                          {.integer = each->position},
                                          {.real = trials[i].score},
                                          {.integer = trials[i].mated}});
    }
    *rank = whorl_mate_rank(trials, count, count > (size_t)test->args->top);
    free(trials);
    return WHORL_OK;
}

static whorl_status note_rank(identification *test, const probe *searched, size_t rank,
                              whorl_error *error)
{
    if (test->probe_count == test->capacity) {
        test->capacity = 2 * test->capacity + 1;
        size_t *ranks = realloc(test->ranks, test->capacity * sizeof *ranks);
        if (!ranks)
            return fail_memory(error);
        test->ranks = ranks;
    }
    test->ranks[test->probe_count++] = rank;
    if (test->args->format != FORMAT_JSON)
        return WHORL_OK;
    test->details = append_or_free(test->details,
                                   json_pack("{so so so sb}", "probe", text_to_json(searched->name),
                                             "path", text_to_json(searched->file->path), "rank",
                                             rank ? json_integer((json_int_t)rank) : json_null(),
                                             "refused", !searched->features));
    return test->details ? WHORL_OK : fail_memory(error);
}

/* Only decides on a warning, so a failure to look is no reason to stop. */
static bool may_be_enrolled(void *gallery, const char *id)
{
    whorl_error ignored;
    bool present;
    return check_presence(gallery, id, &present, &ignored) != WHORL_OK || present;
}

static whorl_status try_probe(void *user, const probe *searched, whorl_error *error)
{
    identification *test = user;
    size_t rank = 0;
    if (searched->features) {
        whorl_candidates *candidates;
        TRY(searching_find(&test->ready, searched->features, (whorl_progress){0}, &candidates,
                           error));
        const whorl_status status = rank_mate(test, searched->name, candidates, &rank, error);
        whorl_candidates_free(candidates);
        TRY(status);
    }
    const whorl_id_test enrolled = {may_be_enrolled, test->ready.gallery};
    if (rank == 0 && !whorl_truth_any_mate(test->truth, searched->name, enrolled))
        console_say("%s: no mate of it is enrolled, so it is a miss", searched->file->path);
    return note_rank(test, searched, rank, error);
}

static whorl_status show_curve(const identification *test, output *out, whorl_error *error)
{
    const size_t top = (size_t)test->args->top;
    const size_t prints = whorl_index_count(test->ready.index);
    const size_t count = top < prints ? top : prints;
    double *rates = calloc(count, sizeof *rates);
    if (!rates)
        return fail_memory(error);
    whorl_cmc(test->ranks, test->probe_count, rates, count);

    output_field(out, "device", text_to_json(whorl_searcher_device_name(test->ready.searcher)));
    output_field(out, "probes", json_incref(test->details));
    output_columns(out, curve_columns, COUNT_OF(curve_columns));
    for (size_t i = 0; i < count; i++)
        output_row(out, (cell[]){{.integer = (int64_t)i + 1},
                                 {.integer = llround(rates[i] * (double)test->probe_count)},
                                 {.integer = (int64_t)test->probe_count},
                                 {.real = 100 * rates[i]}});

    const char *plot = test->args->plot;
    const whorl_status status =
        plot ? whorl_plot_cmc(rates, count, test->probe_count, plot, error) : WHORL_OK;
    free(rates);
    return status;
}

static whorl_status evaluate(identification *test, output *out, whorl_error *error)
{
    const arguments *args = test->args;
    TRY(whorl_truth_read(args->truth, &test->truth, error));
    const eval_selection listed = {is_listed, test->truth, "the truth file gives it no mate"};
    TRY(eval_list_files(args, 1, listed, out, &test->files, error));
    TRY(searching_open(&test->ready, &test->search_args, error));
    TRY(sheet_open(&test->scores, error));
    TRY(probes_visit(test->files, "Searching", (probe_visitor){try_probe, test}, args, out, error));
    return show_curve(test, out, error);
}

static whorl_status run(const arguments *args, output *out, whorl_error *error)
{
    identification test = {
        .args = args,
        .search_args = *args,
        .scores = {.path = args->scores,
                   .columns = score_columns,
                   .column_count = COUNT_OF(score_columns)},
        .details = args->format == FORMAT_JSON ? json_array() : NULL,
    };
    test.search_args.top += args->top < INT_MAX;
    const whorl_status status = evaluate(&test, out, error);
    json_decref(test.details);
    free(test.ranks);
    searching_close(&test.ready);
    whorl_file_list_free(test.files);
    whorl_truth_free(test.truth);
    return sheet_close(&test.scores, status, error);
}

const command eval_identify_command = {
    .name = "eval identify",
    .operands = "GALLERY PATH...",
    .summary = "Measure how often a search finds the mate (CMC)",
    .description =
        "Searches for each probe as 'whorl search' does, and shows how many had a mate\n"
        "within each rank up to --top. A mate loses every tie, and a refused probe is a\n"
        "miss. A probe without a mate in the truth file is named and not counted. JSON\n"
        "gives each probe's rank.\n",
    .examples = "whorl eval identify city.whorl probes/ --truth truth.csv\n"
                "whorl eval identify city.whorl marks/ --latent --truth truth.csv --plot cmc.svg\n",
    .required = {FLAG_TRUTH},
    .optional = {FLAG_LATENT, FLAG_PLOT, FLAG_SCORES, FLAG_TOP, FLAG_ROI, FLAG_LIGHT_RIDGES,
                 POSE_FLAGS, FLAG_EXHAUSTIVE, FLAG_COLLECTION, FLAG_POSITION, FLAG_PPI, FLAG_FAST,
                 FLAG_DEVICE, FLAG_GPU_MEMORY, FLAG_THREADS, FLAG_FORMAT},
    .run = run,
};
