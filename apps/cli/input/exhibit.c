#include "input/exhibit.h"

#include "common/paths.h"
#include "output/console.h"

static whorl_status read_markup(exhibit *opened, const arguments *args, whorl_error *error)
{
    const whorl_print *print = &opened->print;
    if (!print->image)
        return fail_usage(error, "%s needs an image, and there is none",
                          flag_name(args, FLAG_MARKUP));
    const whorl_read_options reading = {.marked_on = print->image, .format = args->from};
    const whorl_bytes *content = args->markup_content;
    if (content)
        TRY(blame(error,
                  whorl_read_bytes(content->data, content->size, &reading, &opened->markup, error),
                  args->markup));
    else
        TRY(whorl_read_file(args->markup, &reading, &opened->markup, error));
    if (whorl_input_count(opened->markup) > 1)
        return fail_usage(error, "%s: holds %zu prints; take one out with 'whorl convert --print'",
                          args->markup, whorl_input_count(opened->markup));
    return WHORL_OK;
}

static void follow_flags(whorl_print *print, const arguments *args)
{
    static const whorl_reversal reversals[] = {[MIRRORED_NO] = WHORL_REVERSED_NO,
                                               [MIRRORED_YES] = WHORL_REVERSED_YES,
                                               [MIRRORED_MAYBE] = WHORL_REVERSED_MAYBE};
    print->latent |= args->latent;
    print->light_ridges |= args->light_ridges;
    if (args->roi.count)
        print->region = (whorl_region){args->roi.corners, args->roi.count};
    if (args->given[FLAG_ORIENTATION])
        print->orientation = (whorl_orientation){true, args->orientation, WHORL_USUAL_UNCERTAINTY};
    if (args->given[FLAG_MIRRORED])
        print->reversal = reversals[args->mirrored];
}

static whorl_print describe_print(const whorl_input *input, size_t number,
                                  const whorl_input *markup, const arguments *args)
{
    whorl_print print = *whorl_input_print(input, number);
    if (args->no_markup || args->drawn_markup)
        print = whorl_print_without_markup(&print);
    if (args->drawn_markup)
        print = whorl_print_with_markup(&print, args->drawn_markup);
    if (args->drawn_markup && args->drawn_markup->minutia_count)
        print.features = NULL;
    if (markup)
        print = whorl_print_with_markup(&print, whorl_input_print(markup, 0));
    follow_flags(&print, args);
    return print;
}

static whorl_steering steer(const whorl_print *print, const arguments *args)
{
    whorl_steering steering = whorl_steering_of(print);
    if (args->given[FLAG_ROTATION]) {
        steering.pose.limit_rotation = true;
        steering.pose.rotation = args->rotation;
    }
    if (args->positions.count || args->probe_positions.count)
        steering.sources.count = 0;
    return steering;
}

whorl_probe_options probe_options(const arguments *args)
{
    whorl_print print = {0};
    follow_flags(&print, args);
    return steer(&print, args).pose;
}

whorl_status exhibit_open(exhibit *opened, whorl_input *input, size_t number, const arguments *args,
                          whorl_error *error)
{
    *opened = (exhibit){.print = describe_print(input, number, NULL, args)};
    TRY(whorl_check_resolution(&opened->print, &opened->resolution, error));
    if (wants_auto_ppi(args) && opened->resolution.spacing == WHORL_SPACING_CONTRADICTS)
        TRY(whorl_input_set_ppi(input, number, opened->resolution.ppi, error));
    if (args->markup)
        TRY(read_markup(opened, args, error));
    opened->print = opened->whole = describe_print(input, number, opened->markup, args);
    if (opened->print.image && opened->print.automatic) {
        opened->print.minutiae = NULL;
        opened->print.minutia_count = 0;
    }
    opened->steering = steer(&opened->print, args);
    return WHORL_OK;
}

void exhibit_close(exhibit *opened)
{
    whorl_input_free(opened->markup);
    opened->markup = NULL;
}

whorl_status check_not_markup(const char *output_path, const arguments *args, whorl_error *error)
{
    return args->markup ? check_not_input(output_path, args->markup, error) : WHORL_OK;
}

phrases resolution_in_words(bool assumed, const whorl_resolution *resolution, const arguments *args)
{
    phrases words = {""};
    const char *ppi = flag_name(args, FLAG_PPI);
    if (wants_auto_ppi(args) && resolution->spacing == WHORL_SPACING_UNCLEAR)
        phrases_add(&words, "", "too few clear ridges to tell the resolution; keeping %g ppi",
                    resolution->ppi);
    else if (wants_auto_ppi(args) && resolution->spacing != WHORL_SPACING_UNMEASURED)
        phrases_add(&words, "", "ridges lie %.1f pixels apart; using %g ppi", resolution->period,
                    resolution->ppi);
    else if (resolution->spacing == WHORL_SPACING_CONTRADICTS)
        phrases_add(&words, "",
                    "ridges lie %.1f pixels apart, which suggests %g ppi, not the %g %s; give "
                    "%s N or %s auto",
                    resolution->period, resolution->ppi, resolution->stated_ppi,
                    assumed ? "assumed" : "stated", ppi, ppi);
    else if (assumed && args->served)
        phrases_add(&words, "", "resolution not stated, assuming %d ppi", WHORL_PPI);
    return words;
}

void note_resolution(const char *path, bool assumed, const whorl_resolution *resolution,
                     const arguments *args)
{
    const phrases words = resolution_in_words(assumed, resolution, args);
    if (words.text[0])
        console_say("%s: %s", path, words.text);
    else if (assumed)
        console_note_assumed_ppi(path);
}
