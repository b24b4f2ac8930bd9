/* A search report: gathering what it shows, and the order of its sections. */
#include "report/search_report.h"

#include <inttypes.h>
#include <string.h>

#include "casework/reviews.h"
#include "gallery/audit/audit.h"
#include "os/text/c_locale.h"

static const char TITLE[] = "Latent search report";

static void write_or_dash(wh_writer *out, const char *text)
{
    wh_html_text(out, text && *text ? text : "—");
}

/* The first header is repeated on every printed page. */
static whorl_status write_heading(const wh_report_context *context, whorl_error *error)
{
    wh_writer *out = context->out;
    const whorl_case_report *search = context->search;
    WH_TRY(wh_html_begin(out, error));
    const char *const names[] = {search->case_id, search->exhibit, search->file_name};
    wh_writer subject = {0};
    wh_write_text(out, "%s", TITLE);
    for (size_t i = 0; i < WH_COUNT(names); i++) {
        if (!names[i] || !*names[i])
            continue;
        wh_write_text(out, " · ");
        wh_html_escaped(out, names[i]);
        wh_write_text(&subject, "%s", subject.size ? " · " : "");
        wh_html_text(&subject, names[i]);
    }
    wh_write_text(out, "</title>\n</head>\n<body>\n<div class='running'><p><span>");
    wh_write_bytes(out, subject.data, subject.size);
    out->failed |= subject.failed;
    wh_writer_discard(&subject);

    const wh_time now = wh_time_now();
    wh_write_text(out, "</span>");
    wh_html_time(out, now.text);
    wh_write_text(out, "</p></div>\n<main>\n<header><h1>%s</h1><p>Whorl %s</p></header>\n", TITLE,
                  whorl_version());
    wh_write_text(out, "<dl class='docket'><div><dt>Case<dd>");
    write_or_dash(out, search->case_id);
    wh_write_text(out, "</div><div><dt>Exhibit<dd>");
    write_or_dash(out, search->exhibit);
    wh_write_text(out, "</div><div><dt>Prepared by<dd>");
    write_or_dash(out, context->gallery->actor);
    wh_write_text(out, "</div><div><dt>Prepared on<dd>");
    wh_html_time(out, now.text);
    wh_write_text(
        out, "</div></dl>\n<p class='notice'><strong>A candidate is a lead for an examiner, not"
             " an identification.</strong> The list, scores and pairs here were made by a"
             " program. The source of the latent may be lower in the list, missing from it, or"
             " not in the gallery at all.</p>\n");
    return WHORL_OK;
}

static whorl_pictured_print latent_of(const wh_report_context *context)
{
    return (whorl_pictured_print){.image = context->search->print->image,
                                  .features = context->search->probe.features};
}

static void write_caption(const wh_report_context *context, const wh_view *view, enum wh_side side)
{
    wh_writer *out = context->out;
    wh_write_text(out, "<figcaption><b>%s</b>", side == WH_PROBE_SIDE ? "Latent" : "Candidate");
    wh_figure_pose(out, view);
    if (side == WH_PRINT_SIDE && context->image_unreadable)
        wh_write_text(out, " · <strong>its image is missing or damaged</strong>");
    else if (!view->print.image)
        wh_write_text(out, " · %s", side == WH_PROBE_SIDE ? "no image" : "no image is on file");
    wh_write_text(out, "</figcaption></figure>\n");
}

static void write_scores(const wh_report_context *context)
{
    wh_writer *out = context->out;
    const whorl_match *match = &context->chosen->match;
    wh_write_text(
        out,
        "<dl class='docket scores'><div><dt>Rank<dd>%zu of %zu</div><div><dt>Score<dd>%.2f"
        "</div><div><dt>Paired minutiae<dd>%zu</div><div><dt>Estimated FMR<dd>",
        context->rank, whorl_candidates_count(context->search->candidates), match->score,
        match->pair_count);
    wh_html_rate(out, match->fmr);
    wh_write_text(out, "</div><div><dt>Estimated FPIR<dd>");
    wh_html_rate(out, context->chosen->fpir);
    wh_write_text(out, "</div></dl>\n");
}

static whorl_status write_comparison(const wh_report_context *context,
                                     const wh_view views[WH_SIDES], whorl_error *error)
{
    wh_writer *out = context->out;
    const whorl_match *match = &context->chosen->match;
    wh_write_text(out, "<section class='whole'><h2>Comparison</h2>\n");
    write_scores(context);
    wh_write_text(out, "<div class='sides'>\n");
    for (enum wh_side side = 0; side < WH_SIDES; side++) {
        wh_write_text(out, "<figure>");
        WH_TRY(wh_figure_marked(out, views, match, side, error));
        write_caption(context, &views[side], side);
    }
    wh_write_text(out,
                  "</div>\n<p class='legend'>Both are at one scale. Paired minutiae are red and"
                  " numbered as in the table of pairs; the others are smaller, and blue.");
    if (match->pair_count > WH_MAX_BADGES)
        wh_write_text(out, " Only the first %d pairs carry their numbers.", WH_MAX_BADGES);
    wh_write_text(out, "</p></section>\n");
    return WHORL_OK;
}

static void write_bare_images(const wh_report_context *context, const wh_view views[WH_SIDES])
{
    wh_write_text(
        context->out,
        "<section class='whole'><h2>The same views, unmarked</h2>\n<div class='sides'>\n");
    for (enum wh_side side = 0; side < WH_SIDES; side++) {
        wh_write_text(context->out, "<figure>");
        wh_figure_bare(context->out, &views[side], side);
        write_caption(context, &views[side], side);
    }
    wh_write_text(context->out,
                  "</div>\n<p class='legend'>The greys are not enhanced. The images are cropped and"
                  " may be reduced, so examine the original files.</p></section>\n");
}

static whorl_status write_search(const wh_report_context *context, whorl_error *error)
{
    wh_writer *out = context->out;
    wh_write_text(out, "<section class='sides whole'><div>");
    wh_search_report_markup(context);
    WH_TRY(wh_search_report_settings(context, error));
    wh_write_text(out, "</div>\n<div><h2>The latent as searched</h2><figure>");
    WH_TRY(wh_figure_whole(out, latent_of(context), &context->search->print->region, error));
    wh_write_text(out,
                  "<figcaption>Unturned, with all its minutiae%s</figcaption></figure></div>"
                  "</section>\n",
                  context->search->print->region.corner_count ? " and the region of interest" : "");
    return WHORL_OK;
}

static whorl_status write_report(const wh_report_context *context, whorl_error *error)
{
    wh_writer *out = context->out;
    const whorl_candidate *chosen = context->chosen;
    WH_TRY(write_heading(context, error));
    WH_TRY(wh_search_report_standing(context, error));
    wh_write_text(out, "<section class='sides whole'>\n");
    wh_search_report_latent(context);
    WH_TRY(wh_search_report_candidate(context, error));
    wh_write_text(out, "</section>\n");
    wh_search_report_scope(context);
    if (chosen) {
        wh_view views[WH_SIDES];
        WH_TRY(wh_align_views(
            latent_of(context),
            (whorl_pictured_print){.image = context->image, .features = context->features},
            &chosen->match, views, error));
        wh_figure_frame(views, &chosen->match);
        WH_TRY(write_comparison(context, views, error));
        if (views[WH_PROBE_SIDE].print.image || views[WH_PRINT_SIDE].print.image)
            write_bare_images(context, views);
        wh_search_report_pairs(context);
        wh_search_report_candidates(context);
    }
    WH_TRY(write_search(context, error));
    WH_TRY(wh_search_report_decisions(context, error));
    wh_write_text(out, "<footer><p>Examiner, date</p><p>Verifier, date</p></footer>\n"
                       "<p class='end'>End of report</p>\n</main>\n</body>\n</html>\n");
    return WHORL_OK;
}

static whorl_status choose(wh_report_context *context, whorl_error *error)
{
    const whorl_case_report *search = context->search;
    const size_t count = whorl_candidates_count(search->candidates);
    while (!context->chosen && context->rank < count) {
        const whorl_candidate *next = whorl_candidates_at(search->candidates, context->rank++);
        if (!search->candidate || next->key == search->candidate)
            context->chosen = next;
    }
    if (search->candidate && !context->chosen)
        return wh_fail(error, WHORL_ERR_NOT_FOUND, "print %" PRId64 " is not in the candidate list",
                       search->candidate);
    if (!context->chosen)
        return WHORL_OK;
    const int64_t print = context->chosen->key;
    WH_TRY(whorl_gallery_template(context->gallery, print, &context->features, error));
    const whorl_status status = whorl_gallery_image(context->gallery, print, &context->image, NULL);
    context->image_unreadable = status != WHORL_OK && status != WHORL_ERR_NOT_FOUND;
    return status == WHORL_ERR_MEMORY ? wh_fail_memory(error) : WHORL_OK;
}

/* If one mark is kept in several cases, the report's own case tells which is meant. */
static const whorl_mark *mark_in_case(const whorl_marks *marks, const whorl_case_report *search)
{
    const whorl_mark *found = NULL, *each;
    for (size_t i = 0; search->case_id && (each = whorl_marks_at(marks, i)); i++) {
        if (each->overlap != WHORL_OVERLAP_SAME || !each->name ||
            strcmp(each->case_id, search->case_id) != 0 ||
            (search->exhibit && strcmp(each->exhibit, search->exhibit) != 0))
            continue;
        if (found)
            return NULL;
        found = each;
    }
    return found;
}

static whorl_status find_mark(wh_report_context *context, whorl_error *error)
{
    const whorl_case_report *search = context->search;
    const whorl_probe_input *opened = search->opened;
    const whorl_image *image = opened && opened->mixed ? opened->grey : search->print->image;
    if (image)
        WH_TRY(whorl_image_sha256(image, &context->pixels, error));
    context->extent = whorl_extent_of(search->print, search->probe.features, context->box);
    context->extent.automatic |= !image; /* minutiae alone are the file, not markup on it */
    context->place = (whorl_mark_query){.probe = search->probe.file,
                                        .probe_print = search->probe.number,
                                        .image = image ? &context->pixels : NULL,
                                        .extent = &context->extent,
                                        .mark = search->mark};
    WH_TRY(whorl_marks_find(context->gallery, &context->place, &context->marks, error));
    const whorl_mark *match = whorl_marks_match(context->marks);
    if (search->mark && (!match || match->number != search->mark))
        return wh_fail(error, WHORL_ERR_NOT_FOUND, "mark %" PRId64 " is not where the probe is",
                       search->mark);
    const whorl_mark *filed = search->mark ? NULL : mark_in_case(context->marks, search);
    context->mark = filed ? filed : match;
    context->place.mark = context->mark ? context->mark->number : 0;
    /* With its decisions withheld, the report would say that there are none. */
    wh_database_begin_read(context->gallery->database);
    return wh_database_end(context->gallery->database,
                           wh_check_mark_shown(context->gallery, context->place.mark, error),
                           error);
}

/* An erasure may come at any moment of the writing, and is then the cause of any other failure. */
static whorl_status unless_erased(const wh_report_context *context, whorl_status status,
                                  whorl_error *error)
{
    whorl_template *features = NULL;
    if (context->chosen)
        WH_TRY(whorl_candidate_template(context->gallery, context->chosen, &features, error));
    whorl_template_free(features);
    return status;
}

whorl_status whorl_report_case(whorl_gallery *gallery, const whorl_case_report *report,
                               whorl_bytes *html, whorl_error *error)
{
    *html = (whorl_bytes){0};
    if (!report->probe.file || !report->probe.features || !report->print || !report->candidates)
        return wh_fail(error, WHORL_ERR_ARGUMENT,
                       "a report needs the probe's digest, print and features, and its candidates");
    /* The calling program's locale might put decimal commas into the figures' coordinates. */
    wh_c_locale locale;
    if (!wh_c_locale_enter(&locale))
        return wh_fail_memory(error);
    wh_writer out = {0};
    wh_report_context context = {.gallery = gallery, .search = report, .out = &out};
    whorl_status status = choose(&context, error);
    if (status == WHORL_OK)
        status = find_mark(&context, error);
    if (status == WHORL_OK && report->probe.steering && report->probe.steering->separate_marks)
        status = whorl_find_marks(report->probe.features, &context.found, error);
    if (status == WHORL_OK)
        status = write_report(&context, error);
    status = unless_erased(&context, status, error);
    if (status == WHORL_OK)
        status = wh_writer_finish(&out, html, error);
    wh_writer_discard(&out);
    whorl_marks_free(context.marks);
    whorl_image_free(context.image);
    whorl_template_free(context.features);
    wh_c_locale_leave(&locale);
    return status;
}
