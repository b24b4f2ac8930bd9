/* A search report's tables of pairs and of candidates. */
#include <inttypes.h>

#include "report/search_report.h"

enum {
    BLOCK_PAIRS = 24 /* at most, in two tables side by side; a page may end after any such block */
};

static void write_minutia(wh_writer *out, const whorl_template *features, size_t number)
{
    static const char *const TYPES[] = {[WHORL_MINUTIA_UNKNOWN] = "–",
                                        [WHORL_MINUTIA_ENDING] = "E",
                                        [WHORL_MINUTIA_BIFURCATION] = "B"};
    const whorl_minutia minutia = whorl_template_minutia(features, number);
    wh_write_text(out, "<td>%.0f<td>%.0f<td>%ld°<td>%s", minutia.x, minutia.y,
                  lround(minutia.angle) % 360, TYPES[minutia.type]);
}

static void write_pairs(const wh_report_context *context, size_t first, size_t end)
{
    static const char COLUMNS[] = "<th>x<th>y<th>Angle<th>Type";
    wh_writer *out = context->out;
    if (first == end)
        return;
    wh_write_text(out,
                  "<table class='list pairs'><thead><tr><td><th colspan='4'>Latent"
                  "<th colspan='4'>Candidate<tr><th>Pair%s%s<tbody>\n",
                  COLUMNS, COLUMNS);
    for (size_t i = first; i < end; i++) {
        const whorl_pair pair = context->chosen->match.pairs[i];
        wh_write_text(out, "<tr><th>%zu", i + 1);
        write_minutia(out, context->search->probe.features, pair.probe);
        write_minutia(out, context->features, pair.print);
        wh_write_text(out, "\n");
    }
    wh_write_text(out, "</table>\n");
}

void wh_search_report_pairs(const wh_report_context *context)
{
    wh_writer *out = context->out;
    const size_t count = context->chosen->match.pair_count;
    wh_write_text(out, "<section><h2>Paired minutiae</h2>\n<p class='legend lead'>%s</p>\n",
                  count ? "In each image's own pixels, from its top left corner, before any turning"
                          " or mirroring. Angles run counter-clockwise from the right. E is a ridge"
                          " ending and B a bifurcation."
                        : "No minutiae were paired.");
    /* The blocks are of like size, so that none is a stub. */
    const size_t blocks = (count + BLOCK_PAIRS - 1) / BLOCK_PAIRS;
    const size_t rows = blocks ? (count + 2 * blocks - 1) / (2 * blocks) : 0;
    for (size_t first = 0; first < count; first += 2 * rows) {
        const size_t end = wh_min_size(first + 2 * rows, count);
        const size_t middle = (first + end + 1) / 2;
        wh_write_text(out, "<div class='sides whole'>");
        write_pairs(context, first, middle);
        write_pairs(context, middle, end);
        wh_write_text(out, "</div>\n");
    }
    wh_write_text(out, "</section>\n");
}

void wh_search_report_candidates(const wh_report_context *context)
{
    wh_writer *out = context->out;
    const whorl_candidates *list = context->search->candidates;
    wh_write_text(
        out,
        "<section><h2>Candidate list</h2>\n<p class='legend lead'>FMR estimates the chance"
        " that one unrelated print scores as high, and FPIR that any of those searched"
        " does. Neither is the chance that a candidate is, or is not, the source.</p>\n"
        "<table class='list candidates'><thead><tr><th>Rank<th>Person<th>Position"
        "<th>Print<th>Score<th>Pairs<th>FMR<th>FPIR<th>Turn%s<tbody>\n",
        context->found.count ? "<th>Found mark" : "");
    for (size_t i = 0; i < whorl_candidates_count(list); i++) {
        const whorl_candidate *each = whorl_candidates_at(list, i);
        wh_write_text(out, "<tr%s><th>%zu<td>", each == context->chosen ? " class='chosen'" : "",
                      i + 1);
        wh_html_text(out, each->id);
        wh_write_text(out, "<td>");
        wh_html_position(out, each->position);
        wh_write_text(out, "<td>%" PRId64 "<td>%.2f<td>%zu<td>", each->key, each->match.score,
                      each->match.pair_count);
        wh_html_rate(out, each->match.fmr);
        wh_write_text(out, "<td>");
        wh_html_rate(out, each->fpir);
        wh_write_text(out, "<td>%s%ld°", each->match.mirrored ? "mirrored, " : "",
                      lround(each->match.rotation));
        if (each->match.mark)
            wh_write_text(out, "<td>%d", each->match.mark);
        else if (context->found.count)
            wh_write_text(out, "<td>–");
        wh_write_text(out, "\n");
    }
    wh_write_text(out, "</table></section>\n");
}
