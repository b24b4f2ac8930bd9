/* An examiner's features and pairs, drawn by way of templates that hold nothing else. */
#include "report/case_file.h"
#include "report/svg_figure.h"

static const char *const SIDE_KEYS[WH_SIDES] = {"mark", "print"};

/* `key` names the feature within each item, or is NULL if the items are features. */
static whorl_template template_of(const json_t *items, const char *key, whorl_print frame,
                                  wh_arena *arena)
{
    const size_t count = wh_min_size(json_array_size(items), WHORL_MAX_MINUTIAE);
    wh_minutia *minutiae = wh_arena_take(arena, (count + 1) * sizeof *minutiae);
    for (size_t i = 0; minutiae && i < count; i++) {
        const json_t *item = json_array_get(items, i);
        const whorl_minutia each = wh_minutia_of_feature(key ? json_object_get(item, key) : item);
        minutiae[i] = (wh_minutia){
            .x = (int16_t)fmin(fmax(round(each.x * WHORL_PPI / frame.ppi_x), 0), WH_MAX_COORDINATE),
            .y = (int16_t)fmin(fmax(round(each.y * WHORL_PPI / frame.ppi_y), 0), WH_MAX_COORDINATE),
            .angle = (uint8_t)lround(each.angle * WH_TURN / 360)};
    }
    return (whorl_template){.source_width = frame.width,
                            .source_height = frame.height,
                            .source_ppi_x = frame.ppi_x,
                            .source_ppi_y = frame.ppi_y,
                            .minutia_count = minutiae ? (int)count : 0,
                            .minutiae = minutiae};
}

whorl_status wh_report_mark_figure(wh_writer *out, const wh_mark_probe *probe, whorl_error *error)
{
    const whorl_print *print = &probe->input.print;
    if (!print->image)
        return WHORL_OK;
    wh_arena arena = {0};
    const whorl_template features =
        template_of(json_object_get(probe->analysis, "features"), NULL, *print, &arena);
    wh_write_text(out, "<figure>");
    whorl_status status =
        wh_figure_region(out, (whorl_pictured_print){.image = print->image, .features = &features},
                         &print->region, wh_note("mark-%" PRId64, probe->access.mark).text, error);
    wh_write_text(out, "<figcaption>The mark%s</figcaption></figure>\n",
                  probe->access.frozen ? ", with the features of its frozen analysis" : "");
    out->failed |= arena.failed;
    wh_arena_clear(&arena);
    return status;
}

/* The turn that lays the mark's features best on the print's, and how well they then agree. */
static double fit_turn(const whorl_template sides[WH_SIDES], bool mirrored, double *degrees)
{
    const int count = sides[WH_PROBE_SIDE].minutia_count;
    whorl_point mean = {0};
    for (int i = 0; i < count; i++) {
        mean.x += (double)sides[WH_PROBE_SIDE].minutiae[i].x / count;
        mean.y += (double)sides[WH_PROBE_SIDE].minutiae[i].y / count;
    }
    double along = 0, across = 0;
    for (int i = 0; i < count; i++) {
        const wh_minutia *from = &sides[WH_PROBE_SIDE].minutiae[i];
        const wh_minutia *to = &sides[WH_PRINT_SIDE].minutiae[i];
        const double x = mirrored ? mean.x - from->x : from->x - mean.x, y = from->y - mean.y;
        along += x * to->x + y * to->y;
        across += y * to->x - x * to->y;
    }
    *degrees = atan2(across, along) * 180 / WH_PI;
    return hypot(along, across);
}

static void align(const whorl_template sides[WH_SIDES], const json_t *analysis, whorl_match *match)
{
    double turns[2];
    const bool fits_mirrored = fit_turn(sides, true, &turns[1]) > fit_turn(sides, false, &turns[0]);
    match->mirrored = wh_member_is(analysis, "mirrored", "yes") ||
                      (wh_member_is(analysis, "mirrored", "maybe") && fits_mirrored);
    match->rotation = turns[match->mirrored];
}

static void write_table(wh_writer *out, const json_t *pairs)
{
    wh_write_text(out,
                  "<table class='list'><thead><tr><th>Pair<th>On the mark<th>x<th>y"
                  "<th>On the print<th>x<th>y<th>Confidence<th>Paired by<th>First seen<tbody>\n");
    for (size_t i = 0; i < json_array_size(pairs); i++) {
        const json_t *pair = json_array_get(pairs, i);
        wh_write_text(out, "<tr><th>%zu", i + 1);
        for (enum wh_side side = 0; side < WH_SIDES; side++) {
            const json_t *feature = json_object_get(pair, SIDE_KEYS[side]);
            wh_write_text(out, "<td>");
            wh_html_word(out, feature, "type");
            wh_write_text(out, "<td>%.0f<td>%.0f", wh_member_real(feature, "x"),
                          wh_member_real(feature, "y"));
        }
        wh_write_text(out, "<td>");
        wh_html_word(out, pair, "confidence");
        wh_write_text(out, "<td>%s<td>%s\n",
                      wh_member_is(pair, "origin", "automatic") ? "Whorl, accepted" : "examiner",
                      wh_member_true(json_object_get(pair, "mark"), "late")
                          ? "<strong>in comparison</strong>"
                          : "in analysis");
    }
    wh_write_text(out, "</table>\n");
}

static whorl_status write_figures(wh_writer *out, const whorl_print frames[WH_SIDES],
                                  const json_t *decision, wh_arena *arena, whorl_error *error)
{
    const json_t *basis = json_object_get(decision, "basis");
    const json_t *pairs = json_object_get(basis, "pairs");
    whorl_template sides[WH_SIDES];
    whorl_pictured_print prints[WH_SIDES];
    for (enum wh_side side = 0; side < WH_SIDES; side++) {
        sides[side] = template_of(pairs, SIDE_KEYS[side], frames[side], arena);
        prints[side] =
            (whorl_pictured_print){.image = frames[side].image, .features = &sides[side]};
    }
    whorl_match match = {.pair_count = (size_t)sides[WH_PROBE_SIDE].minutia_count};
    whorl_pair *numbers = wh_arena_take(arena, (match.pair_count + 1) * sizeof *numbers);
    if (!numbers || arena->failed)
        return wh_fail_memory(error);
    for (size_t i = 0; i < match.pair_count; i++)
        numbers[i] = (whorl_pair){(uint16_t)i, (uint16_t)i};
    match.pairs = numbers;
    align(sides, json_object_get(basis, "analysis"), &match);
    wh_view views[WH_SIDES];
    WH_TRY(wh_align_views(prints[WH_PROBE_SIDE], prints[WH_PRINT_SIDE], &match, views, error));
    wh_figure_frame(views, &match);
    wh_write_text(out, "<section class='sides whole charted'>\n");
    for (enum wh_side side = 0; side < WH_SIDES; side++) {
        const whorl_note id = wh_note("decision-%" PRId64 "-%s",
                                      wh_member_integer(decision, "decision"), SIDE_KEYS[side]);
        wh_write_text(out, "<figure>");
        WH_TRY(wh_figure_paired(out, views, &match, side, id.text, error));
        wh_write_text(out, "<figcaption><b>%s</b>", side == WH_PROBE_SIDE ? "Mark" : "Known print");
        wh_figure_pose(out, &views[side]);
        wh_write_text(out, "%s · with the pairs of ", frames[side].image ? "" : " · no image");
        wh_html_member(out, decision, "examiner");
        wh_write_text(out, "</figcaption></figure>\n");
    }
    wh_write_text(out, "</section>\n");
    return WHORL_OK;
}

/* A print that is not in this gallery leaves the table alone. */
whorl_status wh_report_pairs(whorl_gallery *gallery, wh_writer *out, const wh_mark_probe *probe,
                             const json_t *decision, whorl_error *error)
{
    const int64_t print = wh_member_integer(decision, "print");
    whorl_template *features;
    whorl_image *image = NULL;
    wh_arena arena = {0};
    whorl_status status = whorl_gallery_template(gallery, print, &features, error);
    if (status == WHORL_OK) {
        const whorl_template_info about = whorl_template_describe(features);
        status = whorl_gallery_image(gallery, print, &image, error);
        const whorl_print frames[WH_SIDES] = {probe->input.print,
                                              {.image = image,
                                               .width = about.width,
                                               .height = about.height,
                                               .ppi_x = about.ppi_x,
                                               .ppi_y = about.ppi_y}};
        if (status == WHORL_OK || status == WHORL_ERR_NOT_FOUND)
            status = write_figures(out, frames, decision, &arena, error);
    }
    write_table(out, json_object_get(json_object_get(decision, "basis"), "pairs"));
    wh_arena_clear(&arena);
    whorl_image_free(image);
    whorl_template_free(features);
    return status == WHORL_ERR_NOT_FOUND ? WHORL_OK : status;
}
