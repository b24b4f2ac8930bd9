/* The report on a whole case: its opening pages, and issuing it. */
#include "report/case_file.h"

#include <stdlib.h>

#include "os/text/c_locale.h"

typedef struct reporter {
    whorl_gallery *gallery;
    int64_t number;
    bool draft;
    wh_time time;
    json_t *view, *stamp;
    wh_reported_mark *marks;
    size_t mark_count;
    wh_writer out;
} reporter;

/* What must not change between writing a report and storing it. */
static json_t *stamp_of(wh_database *database, int64_t number)
{
    return wh_row_view(
        database,
        wh_query(database,
                 "SELECT (SELECT count(*) + 1 FROM reports WHERE case_number = ?1) AS ordinal,"
                 " (SELECT heading FROM laboratory) AS heading, max(marks.number) AS last_mark,"
                 " count(*), max(it.number), count(it.person), count(subject), count(basis),"
                 " count(it.note) FROM exhibits CROSS JOIN images ON exhibit = exhibits.number"
                 " CROSS JOIN marks ON image = images.number"
                 " LEFT JOIN decisions AS it ON mark = marks.number WHERE case_number = ?1",
                 wh_integer(number)));
}

static whorl_status gather_image(reporter *run, const json_t *image, whorl_error *error)
{
    wh_database *database = run->gallery->database;
    const json_t *marks = json_object_get(image, "marks");
    wh_reported_mark *all =
        realloc(run->marks, (run->mark_count + json_array_size(marks) + 1) * sizeof *all);
    if (!all)
        return wh_fail_memory(error);
    run->marks = all;
    for (size_t i = 0; i < json_array_size(marks); i++) {
        const json_t *summary = json_array_get(marks, i);
        const int64_t mark = wh_member_integer(summary, "mark");
        json_t *record = wh_row_view(
            database, wh_query(database,
                               "SELECT examiner, frozen, frozen_document AS \"analysis:json\""
                               " FROM analyses WHERE mark = ? AND frozen IS NOT NULL"
                               " AND NOT reviewing ORDER BY frozen, number",
                               wh_integer(mark)));
        all[run->mark_count++] =
            (wh_reported_mark){summary, image, wh_decisions_view(database, mark), record};
    }
    return WHORL_OK;
}

static whorl_status gather(reporter *run, whorl_error *error)
{
    WH_TRY(wh_reach_case(run->gallery, run->number, WH_TO_READ, error));
    run->view = wh_case_view(run->gallery->database, run->number);
    run->stamp = stamp_of(run->gallery->database, run->number);
    const json_t *exhibits = json_object_get(run->view, "exhibits");
    for (size_t i = 0; i < json_array_size(exhibits); i++) {
        const json_t *images = json_object_get(json_array_get(exhibits, i), "images");
        for (size_t j = 0; j < json_array_size(images); j++)
            WH_TRY(gather_image(run, json_array_get(images, j), error));
    }
    return WHORL_OK;
}

static whorl_status write_heading(reporter *run, whorl_error *error)
{
    wh_writer *out = &run->out;
    const whorl_note edition = run->draft ? wh_note("Draft, not issued")
                                          : wh_note("Report %" PRId64 " of this case",
                                                    wh_member_integer(run->stamp, "ordinal"));
    WH_TRY(wh_html_begin(out, error));
    wh_write_text(out, "Case report · ");
    wh_html_escaped(out, wh_member_text(run->view, "case"));
    wh_write_text(out,
                  "</title>\n</head>\n<body class='file'>\n<div class='running'><p><span>Case ");
    wh_html_member(out, run->view, "case");
    wh_write_text(out, " · %s</span>", edition.text);
    wh_html_time(out, run->time.text);
    wh_write_text(out, "</p></div>\n<main>\n");
    const char *heading = wh_member_text(run->stamp, "heading");
    if (heading && *heading) {
        wh_write_text(out, "<p class='laboratory'>");
        wh_html_text(out, heading);
        wh_write_text(out, "</p>\n");
    }
    wh_write_text(out, "<header><h1>Case report</h1><p>%s</p></header>\n", edition.text);
    wh_write_text(out, "<dl class='docket'><div><dt>Case<dd>");
    wh_html_member(out, run->view, "case");
    wh_write_text(out, "</div><div><dt>Owner<dd>");
    wh_html_member(out, run->view, "owner");
    wh_write_text(out, "</div><div><dt>%s by<dd>", run->draft ? "Drafted" : "Issued");
    wh_html_text(out, run->gallery->actor);
    wh_write_text(out, "</div><div><dt>On<dd>");
    wh_html_time(out, run->time.text);
    wh_write_text(out, "</div></dl>\n<table class='facts'>");
    wh_html_fact(out, "Title");
    wh_html_member(out, run->view, "title");
    wh_html_fact(out, "Opened");
    wh_html_time(out, wh_member_text(run->view, "opened"));
    if (wh_member_text(run->view, "imported")) {
        wh_html_fact(out, "Imported");
        wh_html_time(out, wh_member_text(run->view, "imported"));
    }
    wh_write_text(out, "</table>\n");
    return WHORL_OK;
}

static void write_summary(reporter *run)
{
    wh_writer *out = &run->out;
    wh_write_text(out, "<h2>Results</h2>\n<table class='list prose'><thead><tr><th>Exhibit<th>Mark"
                       "<th>Result<tbody>\n");
    for (const wh_reported_mark *mark = run->marks; mark < run->marks + run->mark_count; mark++) {
        wh_write_text(out, "<tr><td>");
        wh_html_member(out, mark->summary, "exhibit");
        wh_write_text(out, "<td>");
        wh_html_member(out, mark->summary, "name");
        wh_write_text(out, "<td>");
        wh_report_outcome(out, mark);
        wh_write_text(out, "\n");
    }
    wh_write_text(out, "</table>\n<p class='legend'>%s</p>\n",
                  run->mark_count
                      ? "Each conclusion is an examiner's opinion. A person who was only"
                        " a candidate of a search is not named."
                      : "The case has no marks.");
}

static void write_exhibits(reporter *run)
{
    wh_writer *out = &run->out;
    wh_write_text(out, "<h2>Exhibits</h2>\n<table class='list prose'><thead><tr><th>Exhibit"
                       "<th>Description<th>Images, and their SHA-256<tbody>\n");
    const json_t *exhibits = json_object_get(run->view, "exhibits");
    for (size_t i = 0; i < json_array_size(exhibits); i++) {
        const json_t *exhibit = json_array_get(exhibits, i);
        wh_write_text(out, "<tr><td>");
        wh_html_member(out, exhibit, "name");
        wh_write_text(out, "<td>");
        wh_html_member(out, exhibit, "description");
        wh_write_text(out, "<td>");
        const json_t *images = json_object_get(exhibit, "images");
        for (size_t j = 0; j < json_array_size(images); j++) {
            wh_html_member(out, json_array_get(images, j), "name");
            wh_write_text(out, "<code>%s</code>",
                          wh_member_text(json_array_get(images, j), "sha256"));
        }
    }
    wh_write_text(out, "</table>\n");
}

static whorl_status write_sections(reporter *run, whorl_error *error)
{
    WH_TRY(write_heading(run, error));
    write_summary(run);
    write_exhibits(run);
    for (size_t i = 0; i < run->mark_count; i++)
        WH_TRY(wh_report_mark(run->gallery, &run->out, &run->marks[i], error));
    wh_write_text(
        &run->out,
        "<footer><p>Examiner, date</p><p>Reviewed by, date</p></footer>\n<p class='end'>End"
        " of report · Whorl %s</p>\n</main>\n</body>\n</html>\n",
        whorl_version());
    return WHORL_OK;
}

static whorl_status write_report(reporter *run, whorl_bytes *html, whorl_error *error)
{
    *html = (whorl_bytes){0};
    WH_TRY(wh_begin_view(run->gallery, error));
    WH_TRY(wh_database_end(run->gallery->database, gather(run, error), error));
    run->time = wh_time_now(); /* erasure counts on no decision in the report being later */
    wh_c_locale locale;
    if (!wh_c_locale_enter(&locale))
        return wh_fail_memory(error);
    const whorl_status status = write_sections(run, error);
    wh_c_locale_leave(&locale);
    return status == WHORL_OK ? wh_writer_finish(&run->out, html, error) : status;
}

static whorl_status finish(reporter *run, whorl_status status)
{
    for (size_t i = 0; i < run->mark_count; i++) {
        json_decref(run->marks[i].decisions);
        json_decref(run->marks[i].record);
    }
    free(run->marks);
    json_decref(run->view);
    json_decref(run->stamp);
    wh_writer_discard(&run->out);
    return status;
}

whorl_status whorl_case_report_draft(whorl_gallery *gallery, int64_t case_number, whorl_bytes *html,
                                     whorl_error *error)
{
    reporter run = {.gallery = gallery, .number = case_number, .draft = true};
    return finish(&run, write_report(&run, html, error));
}

static void note_subjects(wh_database *database, int64_t report, const json_t *decisions)
{
    for (size_t i = 0; i < json_array_size(decisions); i++)
        if (wh_report_names(decisions, json_array_get(decisions, i)))
            wh_run(database,
                   "INSERT OR IGNORE INTO report_subjects SELECT ?, " WH_SUBJECT_ID
                   " FROM decisions WHERE number = ?",
                   wh_integer(report),
                   wh_integer(wh_member_integer(json_array_get(decisions, i), "decision")));
}

static whorl_status store(const reporter *run, const whorl_bytes *html, int64_t *report,
                          whorl_error *error)
{
    wh_database *database = run->gallery->database;
    json_t *stamp = stamp_of(database, run->number);
    const bool same = json_equal(stamp, run->stamp);
    json_decref(stamp);
    if (!same)
        return wh_fail(error, WHORL_ERR_CONFLICT,
                       "the case changed while its report was written; issue it again");
    whorl_sha256 digest;
    WH_TRY(whorl_sha256_of(html->data, html->size, &digest, error));
    wh_run(database,
           "INSERT INTO reports (case_number, issued, author, last_mark, sha256, html)"
           " VALUES (?, ?, ?, ?, ?, ?)",
           wh_integer(run->number), wh_text(run->time.text), wh_text(run->gallery->actor),
           wh_integer(wh_member_integer(run->stamp, "last_mark")), wh_text(digest.hex),
           wh_blob(html->data, html->size));
    *report = wh_last_inserted(database);
    for (size_t i = 0; i < run->mark_count; i++)
        note_subjects(database, *report, run->marks[i].decisions);
    return wh_log_case(run->gallery, "report_issue", run->number,
                       json_pack("{sI ss}", "report", (json_int_t)*report, "sha256", digest.hex),
                       error);
}

whorl_status whorl_case_report_issue(whorl_gallery *gallery, int64_t case_number, int64_t *report,
                                     whorl_error *error)
{
    *report = 0;
    reporter run = {.gallery = gallery, .number = case_number};
    whorl_bytes html;
    whorl_status status = write_report(&run, &html, error);
    if (status == WHORL_OK)
        status = wh_begin_change(gallery, error);
    if (status == WHORL_OK)
        status = wh_end_change(gallery, store(&run, &html, report, error), error);
    whorl_bytes_free(&html);
    return finish(&run, status);
}

static whorl_status copy_report(const whorl_gallery *gallery, int64_t report, wh_writer *out,
                                whorl_error *error)
{
    sqlite3_stmt *row = wh_query(gallery->database,
                                 "SELECT case_number, sha256, html FROM reports WHERE number = ?",
                                 wh_integer(report));
    if (!wh_next_row(gallery->database, row))
        return wh_fail(error, WHORL_ERR_NOT_FOUND, "%s: no report %" PRId64, gallery->folder,
                       report);
    WH_TRY(wh_check_case_shown(gallery, sqlite3_column_int64(row, 0), error));
    const wh_span html = wh_column_span(row, 2);
    if (!html.size)
        return wh_fail(error, WHORL_ERR_NOT_FOUND,
                       "report %" PRId64 " was erased with a person or a mark in it", report);
    whorl_sha256 digest;
    WH_TRY(whorl_sha256_of(html.data, html.size, &digest, error));
    if (strcmp(digest.hex, wh_column_sha256(row, 1).hex) != 0)
        return wh_fail(error, WHORL_ERR_DAMAGED, "report %" PRId64 " is not as it was issued",
                       report);
    wh_write_bytes(out, html.data, html.size);
    return WHORL_OK;
}

whorl_status whorl_case_report_reprint(whorl_gallery *gallery, int64_t report, whorl_bytes *html,
                                       whorl_error *error)
{
    *html = (whorl_bytes){0};
    WH_TRY(wh_begin_view(gallery, error));
    wh_writer out = {0};
    whorl_status status =
        wh_database_end(gallery->database, copy_report(gallery, report, &out, error), error);
    if (status == WHORL_OK)
        status = wh_writer_finish(&out, html, error);
    wh_writer_discard(&out);
    return status;
}
