#include "cli/commands/search/reports.h"

#include <inttypes.h>

#include "base/chars.h"
#include "common/failure.h"
#include "common/options.h"

whorl_status reports_begin(search_run *search, whorl_error *error)
{
    const arguments *args = search->args;
    if (!args->report)
        return args->case_id || args->exhibit || args->candidate || args->mark
                   ? fail_usage(error, "--case, --exhibit, --mark and --candidate need --report")
                   : WHORL_OK;
    if (args->together)
        return fail_usage(error, "a report is of one probe, so --report cannot go with --together");
    const char *given = strrchr(args->report, '.');
    if (given && wh_same_caseless(given, ".pdf"))
        return fail_usage(error, "--report writes an .html file; print that to get a PDF");
    const char *extension = given && wh_same_caseless(given, ".htm") ? ".htm" : ".html";
    return output_names_open(&search->reports, FLAG_REPORT, args->report, extension, search->files,
                             error);
}

whorl_status reports_end(const search_run *search, whorl_error *error)
{
    if (search->args->candidate && search->reports.count == 0)
        return fail(error, WHORL_ERR_NOT_FOUND,
                    "no report: print %" PRIu64 " is not a candidate; --candidate takes a number "
                    "from the column 'print'",
                    search->args->candidate);
    return WHORL_OK;
}

static const whorl_candidate *find_print(const whorl_candidates *candidates, int64_t chosen)
{
    const whorl_candidate *each;
    for (size_t i = 0; (each = whorl_candidates_at(candidates, i)); i++)
        if (!chosen || each->key == chosen)
            return each;
    return NULL;
}

static whorl_status save(search_run *search, const probe *searched, const whorl_bytes *html,
                         whorl_error *error)
{
    TRY(output_names_next_path(&search->reports, searched->label, error));
    TRY(whorl_save_file(search->reports.path, html, error));
    return output_names_keep(&search->reports, search->reports.path, error);
}

whorl_status reports_write(search_run *search, const probe *searched,
                           const whorl_candidates *candidates, int64_t *print, whorl_error *error)
{
    const arguments *args = search->args;
    whorl_case_report report = case_report(args, &searched->input);
    const whorl_candidate *shown = find_print(candidates, report.candidate);
    *print = 0;
    if (!shown && report.candidate)
        return WHORL_OK;
    const whorl_search_options options = search_options(args, (whorl_progress){0});
    report.options = &options;
    report.gallery_prints = whorl_searcher_print_count(search->session.searcher);
    report.candidates = candidates;
    report.unlogged = !search->session.log.audit;
    whorl_bytes html;
    whorl_status status = whorl_report_case(search->session.gallery, &report, &html, error);
    if (status == WHORL_OK) {
        *print = shown ? shown->key : 0;
        status = save(search, searched, &html, error);
    } else if (status == WHORL_ERR_CONFLICT) {
        output_note(search->out, searched->file->path, error->message);
        status = WHORL_OK;
    }
    whorl_bytes_free(&html);
    return status;
}
