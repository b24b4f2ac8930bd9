#include "whorl/probe_input.h"

#include "extract/ppi_rule.h"
#include "formats/input.h"

static whorl_print overridden(whorl_print print, const whorl_input *markup,
                              const whorl_overrides *word)
{
    if (word->ignore_markup || word->drawn)
        print = whorl_print_without_markup(&print);
    if (word->drawn)
        print = whorl_print_with_markup(&print, word->drawn);
    if (word->drawn && word->drawn->minutia_count)
        print.features = NULL;
    if (markup)
        print = whorl_print_with_markup(&print, whorl_input_print(markup, 0));
    print.latent |= word->latent;
    print.light_ridges |= word->light_ridges;
    if (word->region.corner_count)
        print.region = word->region;
    if (word->orientation.known)
        print.orientation = word->orientation;
    if (word->has_reversal)
        print.reversal = word->reversal;
    return print;
}

static whorl_steering steer(const whorl_print *print, const whorl_overrides *word)
{
    whorl_steering steering = whorl_steering_of(print);
    if (word->has_rotation) {
        steering.pose.limit_rotation = true;
        steering.pose.rotation = word->rotation;
    }
    if (word->has_positions)
        steering.sources.count = 0;
    return steering;
}

whorl_steering whorl_overrides_steering(const whorl_overrides *overrides)
{
    const whorl_print print = overridden((whorl_print){0}, NULL, overrides);
    return steer(&print, overrides);
}

static whorl_status read_markup(whorl_probe_input *opened, const whorl_overrides *word,
                                whorl_error *error)
{
    const whorl_read_options reading = {.marked_on = opened->print.image,
                                        .format = word->markup_format};
    if (!reading.marked_on)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "markup needs an image, and there is none");
    WH_TRY(whorl_read_bytes(word->markup_file->data, word->markup_file->size, &reading,
                            &opened->markup, error));
    if (whorl_input_count(opened->markup) > 1)
        return wh_fail(error, WHORL_ERR_ARGUMENT,
                       "holds %zu prints; take one out with 'whorl convert --print'",
                       whorl_input_count(opened->markup));
    return WHORL_OK;
}

whorl_status whorl_probe_input_open(whorl_input *input, size_t number,
                                    const whorl_overrides *overrides, whorl_probe_input *opened,
                                    whorl_error *error)
{
    const whorl_overrides word = overrides ? *overrides : (whorl_overrides){0};
    *opened = (whorl_probe_input){.input = input,
                                  .number = number,
                                  .fixed_rotation = word.has_rotation || word.orientation.known};
    const whorl_print *stated = whorl_input_print(input, number);
    if (!stated)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "there is no print %zu", number + 1);

    /* A markup file counts in lengths, so it is read once the resolution is settled. */
    opened->print = overridden(*stated, NULL, &word);
    WH_TRY(wh_choose_ppi(&opened->print, word.auto_ppi, &opened->resolution, error));
    if (wh_is_overruled(&opened->resolution))
        WH_TRY(wh_input_set_measured_ppi(input, number, opened->resolution.used_ppi, error));
    if (word.markup_file)
        WH_TRY(wh_error_prefix(error, read_markup(opened, &word, error),
                               word.markup_name ? word.markup_name : "the markup"));

    opened->print = opened->whole = overridden(*stated, opened->markup, &word);
    if (opened->print.image && opened->print.automatic) {
        opened->print.minutiae = NULL;
        opened->print.minutia_count = 0;
    }
    opened->steering = steer(&opened->print, &word);
    return WHORL_OK;
}

void whorl_probe_input_free(whorl_probe_input *opened)
{
    if (!opened)
        return;
    whorl_input_free(opened->markup);
    opened->markup = NULL;
}

whorl_status whorl_probe_input_extract(whorl_probe_input *opened,
                                       const whorl_extract_options *options,
                                       whorl_template **features, whorl_error *error)
{
    whorl_error outcome;
    outcome.status = whorl_extract_print(&opened->print, options, features, &outcome);
    whorl_probe_input_review(opened, options, features, &outcome);
    return wh_error_propagate(&outcome, error);
}
