#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "cli/commands/command.h"
#include "cli/commands/eval/eval_files.h"
#include "cli/commands/eval/identification.h"
#include "cli/commands/search/session.h"
#include "cli/output/csv_file.h"
#include "common/galleries.h"
#include "common/text.h"

static const column score_columns[] = {
    {.name = "probe", .kind = COLUMN_TEXT},
    {.name = "id", .kind = COLUMN_TEXT},
    {.name = "position", .kind = COLUMN_FIXED},
    {.name = "score", .kind = COLUMN_FIXED, .decimals = 2},
    {.name = "mated", .kind = COLUMN_FIXED},
    {.name = "fmr", .kind = COLUMN_RATE},
    {.name = "hit", .kind = COLUMN_INTEGER},
    {.name = "probe_quality", .kind = COLUMN_FIXED},
    {.name = "probe_minutiae", .kind = COLUMN_INTEGER},
    {.name = "search", .kind = COLUMN_INTEGER},
    {.name = "mate_enrolled", .kind = COLUMN_INTEGER},
    {.name = "searched", .kind = COLUMN_INTEGER},
};

typedef struct search_test {
    identification tally;
    arguments search_args; /* asks for one candidate more, to show a tie at the last rank */
    whorl_truth *truth;
    whorl_file_list *files;
    search_session session;
    csv_file scores;
} search_test;

static bool is_listed(const void *truth, const whorl_file *file)
{
    return whorl_truth_has_mate(truth, file->name);
}

/* A search without candidates has a row too, so that the file accounts for every probe. */
static void write_scores(search_test *test, const probe *searched, const finished_search *search,
                         const whorl_candidates *candidates)
{
    static const whorl_candidate nobody = {.match = {.score = NAN, .fmr = NAN}};
    const whorl_template_info about = searched->input.features
                                          ? whorl_template_describe(searched->input.features)
                                          : (whorl_template_info){0};
    for (size_t i = 0; i == 0 || i < search->count; i++) {
        const bool found = i < search->count;
        const whorl_candidate *each = found ? whorl_candidates_at(candidates, i) : &nobody;
        csv_file_row(&test->scores,
                     (cell[]){{.text = search->probe},
                              {.text = each->id},
                              {.real = found ? (double)each->position : NAN},
                              {.real = each->match.score},
                              {.real = found ? (double)search->candidates[i].trial.mated : NAN},
                              {.real = each->match.fmr},
                              {.integer = found && search->candidates[i].hit},
                              {.real = search->refused ? NAN : (double)searched->input.quality},
                              {.integer = (int64_t)about.minutia_count},
                              {.integer = (int64_t)test->tally.count + 1},
                              {.integer = search->mate_enrolled},
                              {.integer = (int64_t)search->searched}});
    }
}

/* A failure to look is no reason to stop, and leaves the probe a miss. */
static bool may_be_enrolled(void *gallery, const char *id)
{
    whorl_error ignored;
    bool present;
    return check_presence(gallery, id, &present, &ignored) != WHORL_OK || present;
}

static whorl_status tally_search(void *user, const probe *searched,
                                 const whorl_candidates *candidates, whorl_error *error)
{
    search_test *test = user;
    const size_t count = candidates ? whorl_candidates_count(candidates) : 0;
    ranked_candidate *ranked = calloc(count + 1, sizeof *ranked);
    if (!ranked)
        return fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        const whorl_candidate *each = whorl_candidates_at(candidates, i);
        const bool mated = whorl_truth_is_mate(test->truth, searched->name, each->id);
        ranked[i] = (ranked_candidate){
            {each->match.score, mated}, each->match.fmr, each->fpir <= test->search_args.fpir};
    }
    const whorl_id_test enrolled = {may_be_enrolled, test->session.gallery};
    const finished_search search = {
        .probe = searched->name,
        .path = searched->file->path,
        .refused = !candidates,
        .mate_enrolled = whorl_truth_any_mate(test->truth, searched->name, enrolled),
        .candidates = ranked,
        .count = count,
        .searched = candidates ? whorl_candidates_searched(candidates) : 0,
    };
    if (!search.mate_enrolled)
        console_say("%s: no mate of it is enrolled, so it is a miss at every rank", search.path);
    write_scores(test, searched, &search, candidates);
    const whorl_status status = identification_add(&test->tally, &search, error);
    free(ranked);
    return status;
}

static whorl_status run_searches(search_test *test, output *out, whorl_error *error)
{
    const arguments *args = test->tally.args;
    const eval_selection listed = {is_listed, test->truth, "the truth file gives it no mate"};
    TRY(eval_list_files(args, 1, listed, out, &test->files, error));
    TRY(session_open(&test->session, &test->search_args, error));
    TRY(csv_file_open(&test->scores, error));
    output_field(out, "device", text_to_json(whorl_searcher_device_name(test->session.searcher)));
    return session_search(&test->session, test->files, tally_search, test, out, error);
}

static whorl_status evaluate(search_test *test, output *out, whorl_error *error)
{
    const arguments *args = test->tally.args;
    if ((args->from_scores != NULL) == (args->operand_count > 0))
        return fail_usage(error, "eval identify needs either GALLERY PATH... or --from-scores");
    TRY(eval_check_flags(args, error));
    TRY(whorl_truth_read_as(args->truth, args->encoding, &test->truth, error));
    TRY(args->from_scores ? identification_read(&test->tally, test->truth, out, error)
                          : run_searches(test, out, error));
    test->tally.unlogged = test->session.log.failure.status != WHORL_OK;
    return identification_show(&test->tally, out, error);
}

static whorl_status run(const arguments *args, output *out, whorl_error *error)
{
    search_test test = {
        .tally = {.args = args, .decides = true, .claims = true},
        .search_args = *args,
        .scores = {.path = args->scores,
                   .columns = score_columns,
                   .column_count = COUNT_OF(score_columns)},
    };
    test.search_args.top += args->top < INT_MAX;
    const whorl_status status = evaluate(&test, out, error);
    session_tell_log(&test.session, out);
    identification_free(&test.tally);
    session_close(&test.session);
    whorl_file_list_free(test.files);
    whorl_truth_free(test.truth);
    return csv_file_close(&test.scores, status, error);
}

const command eval_identify_command = {
    .name = "eval identify",
    .operands = "[GALLERY PATH...]",
    .summary = "Measure how often a search finds the mate (CMC, FNIR)",
    .description =
        "Searches for each probe as 'whorl search' does, and shows how many had a mate\n"
        "within each rank up to --top. A mate loses every tie, and a refused probe is a\n"
        "miss. A probe without a mate in the truth file is named and not counted. Each\n"
        "search also counts as if its mate were left out, which gives the share of mates\n"
        "missed (FNIR) when false hits are held to --fpir. Intervals are 95%. JSON gives\n"
        "each probe's rank. --from-scores takes the place of GALLERY PATH...\n"
        "A last table compares the false matches claimed with those observed.\n",
    .examples = "whorl eval identify city.whorl probes/ --truth truth.csv\n"
                "whorl eval identify city.whorl marks/ --latent --truth truth.csv --plot cmc.svg\n"
                "whorl eval identify --from-scores theirs.csv --truth truth.csv --fpir 0.02\n",
    .required = {FLAG_TRUTH},
    .optional =
        {FLAG_LATENT,    FLAG_FAST,      FLAG_PLOT,        FLAG_CALIBRATION_PLOT, FLAG_CURVE,
         FLAG_SCORES,    FLAG_OVERWRITE, FLAG_FROM_SCORES, FLAG_LOWER_IS_BETTER,  FLAG_ENCODING,
         FLAG_FPIR,      FLAG_TOP,       FLAG_ROI,         FLAG_LIGHT_RIDGES,     FLAG_CHANNEL,
         FLAG_NO_MARKUP, POSE_FLAGS,     FLAG_EXHAUSTIVE,  FLAG_COLLECTION,       FLAG_POSITION,
         READ_FLAGS,     DEVICE_FLAGS,   FLAG_GPU_MEMORY,  FLAG_THREADS,          AUDIT_FLAGS,
         FLAG_FORMAT},
    .run = run,
};
