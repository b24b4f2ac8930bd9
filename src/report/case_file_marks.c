/* What the report on a whole case says of each mark. */
#include "report/case_file.h"
#include "whorl/picture.h"

void wh_html_member(wh_writer *out, const json_t *object, const char *key)
{
    const char *text = wh_member_text(object, key);
    wh_html_text(out, text && *text ? text : "—");
}

void wh_html_word(wh_writer *out, const json_t *object, const char *key)
{
    const char *text = wh_member_text(object, key);
    whorl_note word = wh_note("%s", text ? text : "");
    for (char *at = word.text; (at = strchr(at, '_'));)
        *at = ' ';
    wh_html_escaped(out, word.text);
}

static bool identifies(const json_t *opinion)
{
    return wh_member_is(opinion, "conclusion", "identification");
}

static bool calls_for_name(const json_t *decision)
{
    const json_t *others = json_object_get(decision, "verifications");
    bool identified = identifies(decision);
    for (size_t i = 0; i < json_array_size(others); i++)
        identified |= identifies(json_array_get(others, i));
    return wh_member_true(json_object_get(decision, "basis"), "named") ||
           (identified && !wh_member_true(decision, "superseded"));
}

bool wh_report_names(const json_t *decisions, const json_t *decision)
{
    const char *id = wh_member_text(decision, "id");
    for (size_t i = 0; id && i < json_array_size(decisions); i++)
        if (wh_member_is(json_array_get(decisions, i), "id", id) &&
            calls_for_name(json_array_get(decisions, i)))
            return true;
    return false;
}

static void write_subject(wh_writer *out, const json_t *decisions, const json_t *decision)
{
    if (!wh_report_names(decisions, decision)) {
        wh_write_text(out, "<i>%s</i>",
                      wh_member_text(decision, "id") ? "a candidate" : "an erased person");
        return;
    }
    const bool has_name = wh_member_text(decision, "name") != NULL;
    wh_html_member(out, decision, has_name ? "name" : "id");
    if (has_name) {
        wh_write_text(out, " (");
        wh_html_member(out, decision, "id");
        wh_write_text(out, ")");
    }
    const int position = (int)wh_member_integer(decision, "position");
    if (position != WHORL_POSITION_UNKNOWN) {
        wh_write_text(out, ", ");
        wh_html_position(out, position);
    }
}

static const char *standing_of(const json_t *decision)
{
    const bool disputed = wh_member_is(decision, "standing", "disputed");
    if (wh_member_true(decision, "superseded"))
        return disputed ? "disputed, then settled" : "superseded";
    if (disputed)
        return "in dispute";
    if (!wh_member_is(decision, "standing", "verified"))
        return "not verified";
    return wh_member_integer(decision, "settles") ? "verified, after a dispute" : "verified";
}

void wh_report_outcome(wh_writer *out, const wh_reported_mark *mark)
{
    size_t shown = 0, others = 0;
    for (size_t i = 0; i < json_array_size(mark->decisions); i++) {
        const json_t *each = json_array_get(mark->decisions, i);
        if (wh_member_true(each, "superseded"))
            continue;
        if (!wh_report_names(mark->decisions, each) && !identifies(each) &&
            !wh_member_true(each, "in_dispute") && !wh_member_integer(each, "settles")) {
            others++;
            continue;
        }
        wh_write_text(out, "%s<strong><span class='conclusion'>", shown++ ? "<br>" : "");
        wh_html_word(out, each, "conclusion");
        wh_write_text(out, "</span>, %s:</strong> ", standing_of(each));
        write_subject(out, mark->decisions, each);
    }
    if (!shown && wh_member_is(mark->summary, "state", "no_value"))
        wh_write_text(out, "Of no value for comparison");
    else if (!shown && wh_member_is(mark->summary, "state", "analysis"))
        wh_write_text(out, "Not yet analysed");
    else if (!shown && wh_member_is(mark->summary, "state", "solved"))
        wh_write_text(out, "No longer searched; no identification is on record");
    else if (!shown)
        wh_write_text(out, "Not identified%s",
                      wh_member_true(mark->summary, "registered")
                          ? "; it is searched against each new print"
                          : "");
    if (others)
        wh_write_text(out, "<br><small>Compared with %zu %scandidate%s, and not identified</small>",
                      others, shown ? "other " : "", others > 1 ? "s" : "");
}

static size_t count_features(const json_t *analysis, const char *key, const char *value)
{
    const json_t *features = json_object_get(analysis, "features");
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(features); i++)
        count += wh_member_is(json_array_get(features, i), key, value);
    return count;
}

static void write_adjustments(wh_writer *out, const char *label, const json_t *document)
{
    const char *adjustments = wh_member_text(document, "adjustments");
    wh_html_fact(out, label);
    whorl_note words;
    size_t steps = 0;
    for (; whorl_adjustment_words(adjustments, steps, &words); steps++) {
        wh_write_text(out, "%zu. ", steps + 1);
        wh_html_escaped(out, words.text);
        wh_write_text(out, "<br>");
    }
    wh_write_text(out, "%s", steps ? "<small>To replay: " : "none");
    if (steps) {
        wh_html_escaped(out, adjustments);
        wh_write_text(out, "</small>");
    }
}

static const char *value_of(const json_t *analysis)
{
    return wh_member_is(analysis, "value", "none")        ? "none"
           : wh_member_is(analysis, "value", "exclusion") ? "for exclusion only"
                                                          : "for identification";
}

static void write_findings(wh_writer *out, const json_t *record)
{
    static const char *const TEXTS[][2] = {
        {"Substrate", "substrate"}, {"Development", "development"}, {"Note", "note"}};
    const json_t *analysis = json_object_get(record, "analysis");
    wh_html_fact(out, "Analysed by");
    wh_html_member(out, record, "examiner");
    wh_html_fact(out, "Frozen");
    wh_html_time(out, wh_member_text(record, "frozen"));
    wh_html_fact(out, "Value");
    wh_write_text(out, "%s", value_of(analysis));
    wh_html_fact(out, "Pattern");
    wh_html_word(out, analysis, "pattern");
    wh_html_fact(out, "Features");
    wh_write_text(out, "%zu marked, and %zu of Whorl's accepted; cores: %zu, deltas: %zu",
                  count_features(analysis, "origin", "marked"),
                  count_features(analysis, "origin", "automatic"),
                  count_features(analysis, "type", "core"),
                  count_features(analysis, "type", "delta"));
    for (size_t i = 0; i < WH_COUNT(TEXTS); i++) {
        wh_html_fact(out, TEXTS[i][0]);
        wh_html_member(out, analysis, TEXTS[i][1]);
    }
}

static whorl_status write_analysis(wh_writer *out, const wh_reported_mark *mark,
                                   const wh_mark_probe *probe, whorl_error *error)
{
    const json_t *ruler = json_object_get(mark->image, "ruler");
    const whorl_print *print = &probe->input.print;
    wh_write_text(out, "<section class='whole'><h2>Exhibit ");
    wh_html_member(out, mark->summary, "exhibit");
    wh_write_text(out, " · mark ");
    wh_html_member(out, mark->summary, "name");
    wh_write_text(out, "</h2>\n<div class='sides'><table class='facts'>");
    wh_html_fact(out, "Result");
    wh_report_outcome(out, mark);
    wh_html_fact(out, "Image");
    wh_html_member(out, mark->image, "name");
    wh_html_fact(out, "Scale");
    wh_write_text(out, "%.0f ppi, ", print->ppi_x);
    if (json_is_object(ruler))
        wh_write_text(out, "from %g mm of a ruler", wh_member_real(ruler, "millimetres"));
    else
        wh_write_text(out, "%s",
                      probe->source.read.ppi > 0                ? "as an examiner gave it"
                      : print->ppi_origin == WHORL_PPI_MEASURED ? "estimated from the ridges"
                      : print->ppi_origin == WHORL_PPI_STATED   ? "as the file states"
                                                                : "assumed");
    if (json_is_object(mark->record))
        write_findings(out, mark->record);
    write_adjustments(out, "Adjustments", probe->analysis);
    wh_write_text(out, "</table>\n");
    WH_TRY(wh_report_mark_figure(out, probe, error));
    wh_write_text(out, "</div></section>\n");
    return WHORL_OK;
}

/* A note on someone who is not named might name them. */
static void write_opinion(wh_writer *out, const char *role, const json_t *opinion, bool named)
{
    const json_t *basis = json_object_get(opinion, "basis");
    wh_write_text(out, "<tr><th>%s<td>", role);
    wh_html_word(out, opinion, "conclusion");
    wh_write_text(out, "<td>");
    wh_html_member(out, opinion, "examiner");
    if (!wh_member_true(opinion, "authenticated"))
        wh_write_text(out, " <small>(name not authenticated)</small>");
    if (json_is_object(basis))
        wh_write_text(out, " · %zu pairs", json_array_size(json_object_get(basis, "pairs")));
    wh_write_text(out, "<td>");
    wh_html_time(out, wh_member_text(opinion, "time"));
    const char *note = wh_member_text(opinion, "note");
    if (named && note && *note) {
        wh_write_text(out, "\n<tr class='note'><td><td colspan='3'>");
        wh_html_text(out, note);
    }
    wh_write_text(out, "\n");
}

static void write_late_value(wh_writer *out, const json_t *record, const json_t *decision)
{
    const json_t *frozen = json_object_get(record, "analysis");
    const json_t *later = json_object_get(json_object_get(decision, "basis"), "analysis");
    if (later &&
        json_equal(json_object_get(record, "examiner"), json_object_get(decision, "examiner")) &&
        strcmp(value_of(frozen), value_of(later)) != 0)
        wh_write_text(out,
                      "<tr class='note'><td><td colspan='3'><strong>The value was changed"
                      " after the analysis was frozen, to: %s</strong>\n",
                      value_of(later));
}

static void write_decision(wh_writer *out, const wh_reported_mark *mark, const json_t *decision)
{
    const json_t *decisions = mark->decisions;
    const bool named = wh_report_names(decisions, decision);
    const int64_t settles = wh_member_integer(decision, "settles");
    wh_write_text(out, "<div class='decision'><h3><span>Decision %" PRId64 " · ",
                  wh_member_integer(decision, "decision"));
    write_subject(out, decisions, decision);
    if (settles)
        wh_write_text(out, " · settles decision %" PRId64, settles);
    wh_write_text(out, "</span><em>%s</em></h3>\n<table>\n", standing_of(decision));
    const char *third =
        wh_member_true(decision, "blind") ? "Third examiner, blind" : "Third examiner";
    write_opinion(out, settles ? third : "Examiner", decision, named);
    write_late_value(out, mark->record, decision);
    const json_t *others = json_object_get(decision, "verifications");
    for (size_t i = 0; i < json_array_size(others); i++) {
        const json_t *each = json_array_get(others, i);
        write_opinion(out, wh_member_true(each, "blind") ? "Verifier, blind" : "Verifier", each,
                      named);
    }
    wh_write_text(out, "</table></div>\n");
}

/* The mark is shown as the examiner had adjusted it when concluding. */
static whorl_status write_basis(whorl_gallery *gallery, wh_writer *out, wh_mark_probe *probe,
                                const json_t *decision, whorl_error *error)
{
    const json_t *basis = json_object_get(decision, "basis");
    if (!json_array_size(json_object_get(basis, "pairs")))
        return WHORL_OK;
    json_t *analysis = json_object_get(basis, "analysis");
    const char *adjustments = wh_member_text(analysis, "adjustments");
    if (adjustments && !wh_member_is(probe->analysis, "adjustments", adjustments)) {
        json_decref(probe->analysis);
        probe->analysis = json_incref(analysis);
        WH_TRY(wh_mark_probe_decode(gallery, probe, WH_AUTOMATIC_MINUTIAE, (whorl_progress){0},
                                    error));
    }
    WH_TRY(wh_report_pairs(gallery, out, probe, decision, error));
    wh_write_text(out, "<table class='facts wide'>");
    write_adjustments(out, "The mark's adjustments", analysis);
    write_adjustments(out, "The print's, not applied here", basis);
    wh_write_text(out, "</table>\n");
    return WHORL_OK;
}

static whorl_status write_mark(whorl_gallery *gallery, wh_writer *out, const wh_reported_mark *mark,
                               wh_mark_probe *probe, whorl_error *error)
{
    wh_database_begin_read(gallery->database);
    WH_TRY(wh_database_end(
        gallery->database,
        wh_mark_probe_of_record(gallery, wh_member_integer(mark->summary, "mark"), probe, error),
        error));
    json_t *frozen = json_object_get(mark->record, "analysis");
    if (json_is_object(frozen)) {
        json_decref(probe->analysis);
        probe->analysis = json_incref(frozen);
    }
    WH_TRY(wh_mark_probe_decode(gallery, probe, WH_AUTOMATIC_MINUTIAE, (whorl_progress){0}, error));
    WH_TRY(write_analysis(out, mark, probe, error));
    for (size_t i = 0; i < json_array_size(mark->decisions); i++) {
        const json_t *each = json_array_get(mark->decisions, i);
        write_decision(out, mark, each);
        if (wh_report_names(mark->decisions, each))
            WH_TRY(write_basis(gallery, out, probe, each, error));
    }
    return WHORL_OK;
}

whorl_status wh_report_mark(whorl_gallery *gallery, wh_writer *out, const wh_reported_mark *mark,
                            whorl_error *error)
{
    wh_mark_probe probe = {0};
    const whorl_status status = write_mark(gallery, out, mark, &probe, error);
    wh_mark_probe_close(&probe);
    return status;
}
