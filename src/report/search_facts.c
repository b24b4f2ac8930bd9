/* What a search report says of the two prints, the markup and the search. */
#include <inttypes.h>
#include <stdlib.h>

#include "gallery/audit/audit.h"
#include "gallery/gallery.h"
#include "os/folder.h"
#include "report/search_report.h"
#include "search/shortlist_size.h"
#include "template/found_marks.h"
#include "whorl/extract.h"

enum {
    MAX_CORNERS_LISTED = 12
};

static void begin_facts(wh_writer *out, const char *heading)
{
    wh_write_text(out, "<div><h2>%s</h2>\n<table class='facts'>", heading);
}

static void end_facts(wh_writer *out)
{
    wh_write_text(out, "\n</table></div>\n");
}

static void write_fact(wh_writer *out, const char *label, const char *text)
{
    wh_html_fact(out, label);
    wh_html_text(out, text);
}

static void write_digest(wh_writer *out, const char *label, const char *hex)
{
    wh_html_fact(out, label);
    wh_write_text(out, "<code>");
    wh_html_escaped(out, hex);
    wh_write_text(out, "</code>");
}

static void write_features(wh_writer *out, const whorl_template *features, bool ppi_assumed)
{
    static const char *const ORIGINS[] = {[WHORL_ORIGIN_EXTRACTED] = "found automatically",
                                          [WHORL_ORIGIN_IMPORTED] = "read from the file",
                                          [WHORL_ORIGIN_MARKED] = "as marked",
                                          [WHORL_ORIGIN_SYNTHETIC] = "synthetic"};
    const whorl_template_info about = whorl_template_describe(features);
    wh_html_fact(out, "Size");
    if (about.width > 0 && about.height > 0)
        wh_write_text(out, "%d × %d pixels at ", about.width, about.height);
    if (about.ppi_x != about.ppi_y)
        wh_write_text(out, "%.5g × ", about.ppi_x);
    wh_write_text(out, "%.5g ppi%s", about.ppi_y, ppi_assumed ? ", <strong>assumed</strong>" : "");
    wh_html_fact(out, "Minutiae");
    wh_write_text(out, "%zu, %s", about.minutia_count, ORIGINS[about.origin]);
}

static void write_mark(const wh_report_context *context)
{
    wh_writer *out = context->out;
    const whorl_mark *mark = context->mark;
    wh_html_fact(out, "Mark");
    if (mark && mark->name) {
        wh_html_text(out, mark->name);
        wh_write_text(out, ", kept as latent %" PRId64 "; ", mark->number);
    } else if (mark) {
        wh_write_text(out, "no. %" PRId64 "; ", mark->number);
    }
    wh_write_text(out, context->search->print->region.corner_count ? "a region of the image"
                                                                   : "no region drawn");
}

static void write_notes(wh_writer *out, const whorl_probe_input *opened)
{
    whorl_probe_note each;
    for (size_t i = 0; whorl_probe_input_note(opened, i, &each); i++)
        write_fact(out, "Note", each.note.text);
}

void wh_search_report_latent(const wh_report_context *context)
{
    wh_writer *out = context->out;
    const whorl_case_report *search = context->search;
    begin_facts(out, "Latent");
    write_fact(out, "File",
               search->file_name && *search->file_name ? search->file_name : "unnamed");
    write_digest(out, "SHA-256", search->probe.file->hex);
    write_features(out, search->probe.features, search->print->ppi_assumed);
    wh_html_fact(out, "Quality");
    wh_write_text(out, "%d of 100", wh_best_quality(search->probe.features, &context->found));
    if (context->found.count > 1)
        wh_write_text(out, ", for its best mark");
    wh_html_fact(out, "Content");
    wh_write_text(out, "%s, print %zu of the file",
                  search->print->image ? "an image" : "minutiae alone", search->probe.number);
    write_mark(context);
    if (search->opened)
        write_notes(out, search->opened);
    end_facts(out);
}

static bool write_person(void *user, const whorl_person *person)
{
    const wh_report_context *context = user;
    wh_writer *out = context->out;
    for (size_t i = 0; i < person->print_count; i++) {
        const whorl_stored_print *print = &person->prints[i];
        if (print->number != context->chosen->key)
            continue;
        write_fact(out, "File", *print->source_name ? print->source_name : "none");
        if (*print->source_sha256)
            write_digest(out, "SHA-256", print->source_sha256);
        write_features(out, context->features, false);
        wh_html_fact(out, "Person");
        wh_write_text(out, "<b>");
        wh_html_text(out, person->id);
        wh_write_text(out, "</b>, in collection ");
        wh_html_text(out, person->collection);
        wh_html_fact(out, "Print");
        wh_write_text(out, "no. %" PRId64 ", position ", print->number);
        wh_html_position(out, print->position);
        wh_html_fact(out, "Enrolled");
        wh_html_time(out, print->enrolled);
    }
    return false;
}

whorl_status wh_search_report_candidate(const wh_report_context *context, whorl_error *error)
{
    if (!context->chosen) {
        wh_write_text(context->out,
                      "<div><h2>Candidate</h2><p><b>The search gave no candidates.</b>"
                      " That does not exclude anyone.</p></div>\n");
        return WHORL_OK;
    }
    begin_facts(context->out, "Candidate");
    const whorl_gallery_listing listing = {
        .id = context->chosen->id, .visit = write_person, .user = (void *)context};
    WH_TRY(whorl_gallery_list(context->gallery, &listing, error));
    end_facts(context->out);
    return WHORL_OK;
}

static void write_positions(wh_writer *out, const int *positions, size_t count, const char *none)
{
    for (size_t i = 0; i < count; i++) {
        wh_write_text(out, "%s", i ? ", " : "");
        wh_html_position(out, positions[i]);
    }
    wh_write_text(out, "%s", count ? "" : none);
}

static void write_region(wh_writer *out, const whorl_region *region)
{
    if (region->corner_count == 0)
        wh_write_text(out, "the whole print");
    else if (region->corner_count > MAX_CORNERS_LISTED)
        wh_write_text(out, "a polygon of %zu corners, as drawn", region->corner_count);
    else
        for (size_t i = 0; i < region->corner_count; i++)
            wh_write_text(out, "%s(%.0f,&nbsp;%.0f)", i ? " " : "", region->corners[i].x,
                          region->corners[i].y);
}

void wh_search_report_markup(const wh_report_context *context)
{
    wh_writer *out = context->out;
    const whorl_print *print = context->search->print;
    begin_facts(out, "Markup");
    wh_html_fact(out, "Region");
    write_region(out, &print->region);
    write_fact(out, "Ridges", print->light_ridges ? "light" : "dark");
    wh_html_fact(out, "Orientation");
    if (print->orientation.known)
        wh_write_text(out, "%.4g° ± %.4g°", print->orientation.degrees,
                      print->orientation.uncertainty);
    else
        wh_write_text(out, "unknown");
    const char *doubt = print->reversal == WHORL_REVERSED_MAYBE ? "perhaps" : "no";
    write_fact(out, "Reversed", print->reversal == WHORL_REVERSED_YES ? "yes" : doubt);
    wh_html_fact(out, "Position");
    if (print->candidates.count)
        write_positions(out, print->candidates.items, print->candidates.count, "");
    else
        wh_html_position(out, print->position);
    end_facts(out);
}

static void write_gallery(const wh_report_context *context)
{
    char path[WH_PATH_SIZE];
    const char *folder = context->gallery->folder;
    const char *name = wh_path_resolve(folder, path) ? strrchr(path, '/') + 1 : folder;
    write_fact(context->out, "Gallery", name);
    wh_write_text(context->out, ", %zu print%s", context->search->gallery_prints,
                  context->search->gallery_prints == 1 ? "" : "s");
}

/* The positions that narrowed the search, which are those of the first source that has any. */
static size_t positions_searched(const whorl_audit_probe *probe,
                                 const whorl_search_options *options, const int **positions)
{
    *positions = &probe->position;
    if (probe->position != WHORL_POSITION_UNKNOWN)
        return 1;
    *positions = options->positions;
    if (options->position_count || !probe->steering)
        return options->position_count;
    *positions = probe->steering->sources.items;
    return probe->steering->sources.count;
}

void wh_search_report_scope(const wh_report_context *context)
{
    wh_writer *out = context->out;
    const whorl_case_report *search = context->search;
    const whorl_search_options options =
        search->options ? *search->options : (whorl_search_options){0};
    const whorl_probe_options pose =
        search->probe.steering ? search->probe.steering->pose : (whorl_probe_options){0};
    const int *positions;
    const size_t count = positions_searched(&search->probe, &options, &positions);
    wh_write_text(out, "<p class='scope'><b>Searched %zu of %zu print%s.</b>",
                  whorl_candidates_searched(search->candidates), search->gallery_prints,
                  search->gallery_prints == 1 ? "" : "s");
    if (options.collection) {
        wh_write_text(out, " Only the collection ");
        wh_html_text(out, options.collection);
        wh_write_text(out, ".");
    }
    if (count) {
        wh_write_text(out, " Only ");
        write_positions(out, positions, count, "");
        wh_write_text(out, ".");
    }
    if (pose.limit_rotation)
        wh_write_text(out, " Only turns within %.4g° of %.4g°.", pose.rotation, pose.orientation);
    wh_write_text(out, "%s</p>\n",
                  options.collection || count || pose.limit_rotation ? "" : " No filter.");
}

static void write_steering(wh_writer *out, const whorl_audit_probe *probe,
                           const whorl_search_options *options)
{
    const whorl_steering steering = probe->steering ? *probe->steering : (whorl_steering){0};
    wh_html_fact(out, "Positions");
    const int *positions;
    const size_t count = positions_searched(probe, options, &positions);
    write_positions(out, positions, count, "all");
    wh_html_fact(out, "Rotation");
    if (steering.pose.limit_rotation)
        wh_write_text(out, "within %.4g° of %.4g°", steering.pose.rotation,
                      steering.pose.orientation);
    else
        wh_write_text(out, "any");
    const char *one_way = steering.pose.mirrored ? "mirrored" : "as it is";
    write_fact(out, "Tried", steering.either_way ? "as it is, and mirrored" : one_way);
    if (steering.other_reading)
        wh_write_text(out, "; in both conventions of .xyt");
    if (steering.other_scale_count)
        wh_write_text(out, "; at %d scales", steering.other_scale_count + 1);
}

static void write_found_marks(wh_writer *out, const whorl_found_marks *found)
{
    if (found->count == 0)
        return;
    wh_html_fact(out, "Marks found");
    wh_write_text(out, "%zu%s", found->count, found->count > 1 ? ", each tried alone as well" : "");
    for (size_t i = 0; found->count > 1 && i < found->count; i++) {
        const whorl_found_mark *mark = &found->items[i];
        whorl_point middle = {0};
        for (size_t k = 0; k < mark->corner_count; k++) {
            middle.x += mark->corners[k].x / (double)mark->corner_count;
            middle.y += mark->corners[k].y / (double)mark->corner_count;
        }
        wh_write_text(out, "<br>%zu: near (%.0f,&nbsp;%.0f), quality %d", i + 1, middle.x, middle.y,
                      mark->quality);
    }
}

static void write_extraction(wh_writer *out, const whorl_case_report *search)
{
    if (!search->print->image)
        return;
    wh_html_fact(out, "Extraction");
    wh_write_text(out, "version %d, %s, %s", whorl_extractor_version(),
                  search->front_end == WHORL_FRONT_END_ADAPTIVE ? "adaptive" : "learned",
                  search->print->latent ? "as a scene mark" : "as a clear print");
}

whorl_status wh_search_report_settings(const wh_report_context *context, whorl_error *error)
{
    wh_writer *out = context->out;
    const whorl_case_report *search = context->search;
    const whorl_search_options options =
        search->options ? *search->options : (whorl_search_options){0};
    begin_facts(out, "Settings");
    write_gallery(context);
    write_fact(out, "Collection", options.collection ? options.collection : "all");
    write_steering(out, &search->probe, &options);
    write_found_marks(out, &context->found);
    wh_html_fact(out, "Search");
    wh_write_text(out, "%s, for the best %zu", options.exhaustive ? "exhaustive" : "by short list",
                  wh_top_of(&options));
    if (search->unlogged)
        wh_write_text(out, ". <b>This search is not logged.</b>");
    write_extraction(out, search);

    whorl_sha256 digest;
    WH_TRY(wh_template_digest(search->probe.features, &digest, error));
    write_digest(out, "Template<br>SHA-256", digest.hex);
    end_facts(out);
    return WHORL_OK;
}
