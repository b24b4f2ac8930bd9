#include "cli/commands/command.h"
#include "cli/commands/search/reports.h"

static whorl_status show_list(void *user, const probe *searched, const whorl_candidates *candidates,
                              whorl_error *error)
{
    search_run *search = user;
    if (!candidates)
        return WHORL_OK;
    const size_t count = whorl_candidates_count(candidates);
    if (count == 0)
        output_note(search->out, searched->file->path,
                    results_explain_none(search, &searched->input).text);
    int64_t reported = 0;
    if (search->args->report)
        TRY(reports_write(search, searched, candidates, &reported, error));
    for (size_t i = 0; i < count; i++) {
        result row;
        TRY(result_of(search, searched, whorl_candidates_at(candidates, i), i + 1, &row, error));
        row.report = row.candidate->key == reported ? search->reports.path : NULL;
        results_add(search, &row);
    }
    return WHORL_OK;
}

/* The log exists only once the search is open. */
static whorl_status spare_other_files(search_run *search, whorl_error *error)
{
    const char *const paths[] = {search->args->markup,
                                 whorl_search_log_path(search->args->audit_log)};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        TRY(output_names_spare(&search->pictures, paths[i], error));
        TRY(output_names_spare(&search->reports, paths[i], error));
    }
    TRY(output_names_protect(&search->pictures, search->args->overwrite, error));
    return output_names_protect(&search->reports, search->args->overwrite, error);
}

static whorl_status search_all(search_run *search, whorl_error *error)
{
    const arguments *args = search->args;
    if (args->probe_positions.count && !args->together)
        return fail_usage(error, "--probe-positions needs --together");
    TRY(probes_list(args, 1, &search->files, error));
    if (args->picture)
        TRY(output_names_open(&search->pictures, FLAG_PICTURE, args->picture, ".png", search->files,
                              error));
    TRY(reports_begin(search, error));
    TRY(session_open(&search->session, args, error));
    TRY(spare_other_files(search, error));
    results_begin(search);
    if (args->together)
        return search_together(search, error);
    TRY(session_search(&search->session, search->files, show_list, search, search->out, error));
    return reports_end(search, error);
}

static whorl_status run(const arguments *args, output *out, whorl_error *error)
{
    search_run search = {.args = args, .out = out};
    const whorl_status status = search_all(&search, error);
    session_tell_log(&search.session, out);
    session_close(&search.session);
    output_names_close(&search.pictures);
    output_names_close(&search.reports);
    whorl_file_list_free(search.files);
    return status;
}

const command search_command = {
    .name = "search",
    .operands = "GALLERY PATH...",
    .summary = "Rank a gallery's prints against each probe",
    .description =
        "Lists the likeliest sources of each image or template, best first: one candidate\n"
        "per person and finger. 'fmr' is the chance that one unrelated print scores as\n"
        "high, and 'fpir' that any of those searched does; within --fpir it is a 'hit'.\n"
        "'pairs' counts the paired minutiae, which JSON lists. --picture draws the best\n"
        "candidate, into a .png file for one probe and otherwise into a folder. --report\n"
        "likewise writes a search report, as an .html file that is ready to print.\n",
    .examples = "whorl search city.whorl mark.png --latent --picture best.png\n"
                "whorl search city.whorl mark.png --latent --report mark.html --case 2031-114\n"
                "whorl search city.whorl marked-up.lffs\n"
                "whorl search city.whorl probes/ --top 5 --format csv > candidates.csv\n"
                "whorl search city.whorl marked.xyt --position 2,7 --rotation 45\n"
                "whorl search city.whorl lift.png --roi 210,80,300,340 --mirrored maybe\n"
                "whorl search city.whorl glass/ --latent --together\n",
    .optional =
        {FLAG_LATENT,    IMAGE_FLAGS,  POSE_FLAGS,      FLAG_TOGETHER,   FLAG_PROBE_POSITIONS,
         FLAG_TOP,       FLAG_FPIR,    FLAG_EXHAUSTIVE, FLAG_COLLECTION, FLAG_POSITION,
         FLAG_PICTURE,   FLAG_REPORT,  FLAG_CANDIDATE,  FLAG_CASE,       FLAG_EXHIBIT,
         FLAG_MARK,      FLAG_ID,      FLAG_ID_FROM,    FLAG_ENCODING,   READ_FLAGS,
         FLAG_FAST,      DEVICE_FLAGS, FLAG_GPU_MEMORY, FLAG_THREADS,    AUDIT_FLAGS,
         FLAG_OVERWRITE, FLAG_FORMAT},
    .run = run,
};
