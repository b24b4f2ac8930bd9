#include "cli/input/notes.h"

#include "common/console.h"
#include "common/strbuf.h"

void note_resolution(output *out, const char *path, const whorl_resolution *resolution)
{
    const whorl_note note = whorl_resolution_note(resolution);
    if (!note.text[0])
        return;
    if (resolution->asked || !whorl_resolution_is_routine(resolution)) {
        output_note(out, path, note.text);
        return;
    }
    console_note_assumed_ppi(path);
    output_quiet_note(out, note.text);
}

void note_probe(output *out, const whorl_probe_input *probe)
{
    whorl_probe_note each;
    for (size_t i = 0; whorl_probe_input_note(probe, i, &each); i++) {
        if (each.routine)
            note_resolution(out, each.file, &probe->resolution);
        else
            output_note(out, each.file, each.note.text);
    }
}

static void add_image_facts(strbuf *facts, const whorl_print *print, const whorl_overrides *given)
{
    if (print->latent && !given->latent)
        strbuf_add(facts, "; ", "a scene mark");
    if (print->region.corner_count && !given->region.corner_count)
        strbuf_add(facts, "; ", "a region of %zu corners", print->region.corner_count);
    if (print->light_ridges && !given->light_ridges)
        strbuf_add(facts, "; ", "light ridges");
    if (print->minutia_count && !given->markup_file)
        strbuf_add(facts, "; ", "%zu minutiae", print->minutia_count);
}

static void add_pose(strbuf *facts, const whorl_steering *steering, const whorl_overrides *given)
{
    const whorl_probe_options *pose = &steering->pose;
    if (pose->limit_rotation && !given->orientation.known &&
        (pose->orientation != 0 || !given->has_rotation))
        strbuf_add(facts, "; ", "only within %g degrees of orientation %g", pose->rotation,
                   pose->orientation);
    if ((pose->mirrored || steering->either_way) && !given->has_reversal)
        strbuf_add(facts, "; ", "%s", steering->either_way ? "perhaps mirrored" : "mirrored");
}

static void add_positions(strbuf *facts, const whorl_positions *sources)
{
    strbuf_add(facts, "; ", "only prints that may show position %d", sources->items[0]);
    for (size_t i = 1; i < sources->count; i++)
        strbuf_add(facts, i + 1 < sources->count ? ", " : " or ", "%d", sources->items[i]);
    strbuf_add(facts, " ", "(--position 0 searches all)");
}

void note_markup(output *out, const whorl_probe_input *probe, markup_use use, bool numbered)
{
    strbuf facts = {""}, note = {""};
    if (probe->resolution.spacing != WHORL_SPACING_UNMEASURED) /* it has an image */
        add_image_facts(&facts, &probe->print, &probe->overrides);
    if (use >= FOR_COMPARING)
        add_pose(&facts, &probe->steering, &probe->overrides);
    if (use >= FOR_SEARCHING && probe->steering.sources.count)
        add_positions(&facts, &probe->steering.sources);
    if (numbered)
        strbuf_add(&note, "", "print %zu", probe->number);
    strbuf_add(&note, ": ", "as marked: %s", facts.text);
    if (facts.text[0])
        output_note(out, probe->file.name, note.text);
}
