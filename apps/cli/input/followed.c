#include "cli/input/followed.h"

#include <stdio.h>

static void add_image_facts(strbuf *facts, const whorl_print *print, const arguments *args)
{
    if (print->latent && !args->latent)
        strbuf_add(facts, "; ", "a scene mark");
    if (print->region.corner_count && !args->roi.count)
        strbuf_add(facts, "; ", "a region of %zu corners", print->region.corner_count);
    if (print->light_ridges && !args->light_ridges)
        strbuf_add(facts, "; ", "light ridges");
    if (print->minutia_count && !args->markup)
        strbuf_add(facts, "; ", "%zu minutiae", print->minutia_count);
}

static void add_pose(strbuf *facts, const whorl_steering *steering, const arguments *args)
{
    const whorl_probe_options *pose = &steering->pose;
    if (pose->limit_rotation && !args->given[FLAG_ORIENTATION] &&
        (pose->orientation != 0 || !args->given[FLAG_ROTATION]))
        strbuf_add(facts, "; ", "only within %g degrees of orientation %g", pose->rotation,
                   pose->orientation);
    if ((pose->mirrored || steering->either_way) && !args->given[FLAG_MIRRORED])
        strbuf_add(facts, "; ", "%s", steering->either_way ? "perhaps mirrored" : "mirrored");
}

strbuf followed_in(const exhibit *examined, markup_use use, const arguments *args)
{
    strbuf facts = {""};
    const whorl_steering *steering = &examined->steering;
    if (examined->print.image)
        add_image_facts(&facts, &examined->print, args);
    if (use >= FOR_COMPARING)
        add_pose(&facts, steering, args);
    const whorl_positions *sources = &steering->sources;
    if (use >= FOR_SEARCHING && sources->count) {
        strbuf_add(&facts, "; ", "only prints that may show position %d", sources->items[0]);
        for (size_t i = 1; i < sources->count; i++)
            strbuf_add(&facts, i + 1 < sources->count ? ", " : " or ", "%d", sources->items[i]);
        strbuf_add(&facts, " ", "(--position 0 searches all)");
    }
    return facts;
}

void followed_tell(const strbuf *facts, const char *path, size_t number, output *out)
{
    if (!facts->text[0])
        return;
    char note[sizeof facts->text + 64];
    if (number)
        snprintf(note, sizeof note, "print %zu: as marked: %s", number, facts->text);
    else
        snprintf(note, sizeof note, "as marked: %s", facts->text);
    output_note(out, path, note);
}
