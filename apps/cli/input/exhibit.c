#include "cli/input/exhibit.h"

#include "common/console.h"
#include "common/json.h"
#include "common/paths.h"

static whorl_overrides overrides_of(const arguments *args)
{
    static const whorl_reversal reversals[] = {[MIRRORED_NO] = WHORL_REVERSED_NO,
                                               [MIRRORED_YES] = WHORL_REVERSED_YES,
                                               [MIRRORED_MAYBE] = WHORL_REVERSED_MAYBE};
    return (whorl_overrides){
        .ignore_markup = args->no_markup,
        .drawn = args->drawn_markup,
        .markup_name = args->markup,
        .markup_format = args->from,
        .latent = args->latent,
        .light_ridges = args->light_ridges,
        .region = {args->roi.corners, args->roi.count},
        .orientation = {args->given[FLAG_ORIENTATION], args->orientation, WHORL_USUAL_UNCERTAINTY},
        .has_reversal = args->given[FLAG_MIRRORED],
        .reversal = reversals[args->mirrored],
        .has_rotation = args->given[FLAG_ROTATION],
        .rotation = args->rotation,
        .has_positions = args->positions.count || args->probe_positions.count,
        .auto_ppi = wants_auto_ppi(args),
    };
}

whorl_probe_options probe_options(const arguments *args)
{
    const whorl_overrides overrides = overrides_of(args);
    return whorl_overrides_steering(&overrides).pose;
}

whorl_status exhibit_open(exhibit *opened, whorl_input *input, size_t number, const arguments *args,
                          whorl_error *error)
{
    *opened = (exhibit){0};
    whorl_overrides overrides = overrides_of(args);
    whorl_bytes loaded = {0};
    if (args->markup && !args->markup_content)
        TRY(whorl_load_file(args->markup, &loaded, error));
    if (args->markup)
        overrides.markup_file = args->markup_content ? args->markup_content : &loaded;
    const whorl_status status = whorl_probe_input_open(input, number, &overrides, opened, error);
    whorl_bytes_free(&loaded);
    return status;
}

whorl_status check_not_markup(const char *output_path, const arguments *args, whorl_error *error)
{
    return args->markup ? check_not_input(output_path, args->markup, error) : WHORL_OK;
}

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

json_t *with_resolution_note(json_t *notes, const whorl_resolution *resolution)
{
    const whorl_note note = whorl_resolution_note(resolution);
    return note.text[0] ? append_or_free(notes, json_string(note.text)) : notes;
}
