/* From a file's bytes and the overrides to a print, its template and its notes. */
#include "whorl/probe_input.h"

#include <stdlib.h>

#include "extract/ppi_rule.h"
#include "formats/input.h"
#include "picture/steps.h"
#include "probe/processing.h"
#include "probe/scales.h"
#include "template/found_marks.h"
#include "whorl/cards.h"

static const whorl_overrides NO_OVERRIDES;

static whorl_print overridden(whorl_print print, const whorl_input *markup,
                              const whorl_overrides *given)
{
    if (given->ignore_markup || given->drawn)
        print = whorl_print_without_markup(&print);
    if (given->drawn)
        print = whorl_print_with_markup(&print, given->drawn);
    if (given->drawn && given->drawn->minutia_count)
        print.features = NULL;
    if (markup)
        print = whorl_print_with_markup(&print, whorl_input_print(markup, 0));
    print.latent |= given->latent;
    print.light_ridges |= given->light_ridges;
    if (given->region.corner_count)
        print.region = given->region;
    if (given->orientation.known)
        print.orientation = given->orientation;
    if (given->has_reversal)
        print.reversal = given->reversal;
    return print;
}

static whorl_steering steer(const whorl_print *print, const whorl_overrides *given)
{
    whorl_steering steering = whorl_steering_of(print);
    if (given->has_rotation) {
        steering.pose.limit_rotation = true;
        steering.pose.rotation = given->rotation;
    }
    if (given->has_positions)
        steering.sources.count = 0;
    return steering;
}

whorl_steering whorl_overrides_steering(const whorl_overrides *overrides)
{
    const whorl_print print = overridden((whorl_print){0}, NULL, overrides);
    return steer(&print, overrides);
}

whorl_overrides whorl_overrides_for_second(const whorl_overrides *overrides)
{
    return (whorl_overrides){.read = overrides->read,
                             .auto_ppi = overrides->auto_ppi,
                             .print = overrides->print,
                             .print_option = overrides->print_option,
                             .one_of_two = true,
                             .ignore_markup = overrides->ignore_markup,
                             .threads = overrides->threads,
                             .device = overrides->device,
                             .extractor = overrides->extractor};
}

static whorl_status name_file(const whorl_probe_file *file, whorl_status status, whorl_error *error)
{
    return file->name ? wh_error_prefix(error, status, file->name) : status;
}

static whorl_status name_print(const whorl_probe_input *probe, whorl_status status,
                               whorl_error *error)
{
    if (status != WHORL_OK && whorl_input_count(probe->file.input) > 1)
        wh_error_prefix(error, status, wh_note("print %zu", probe->number).text);
    return name_file(&probe->file, status, error);
}

/* An image stays whole only where it is said to bear a mark, or is wanted as one. Beside a mark,
 * `print` chooses among a card's boxes, and never among the marks of a lift. */
static whorl_status split_images(const whorl_overrides *given, bool wants_one, whorl_input *input,
                                 whorl_error *error)
{
    const bool marked = given->latent || given->region.corner_count || given->markup_file ||
                        given->drawn || wh_is_cropped(given->adjustments);
    if (!given->print && (marked || given->unsplit || (wants_one && given->any_size)))
        return WHORL_OK;
    const bool only_listed = given->any_size && !given->print; /* and it may yet be a lift */
    return marked || only_listed ? whorl_input_split_cards(input, error)
                                 : whorl_input_split_fingers(input, given->position, error);
}

static whorl_status decode_file(whorl_named_bytes bytes, const whorl_overrides *given,
                                bool wants_one, whorl_probe_file *file, whorl_error *error)
{
    whorl_read_options reading = given->read;
    reading.extracted_whole = !given->any_size && !given->region.corner_count &&
                              !given->markup_file && !given->drawn && !given->auto_ppi &&
                              !wh_is_adjusted(given->adjustments);
    *file = (whorl_probe_file){.name = bytes.name};
    WH_TRY(whorl_adjustments_check(given->adjustments, error));
    WH_TRY(whorl_sha256_of(bytes.data, bytes.size, &file->sha256, error));
    whorl_status status = whorl_read_bytes(bytes.data, bytes.size, &reading, &file->input, error);
    if (status == WHORL_OK)
        status = split_images(given, wants_one, file->input, error);
    if (status == WHORL_OK && wh_needs_originals(file->input, given))
        status = wh_input_read_originals(file->input, (wh_span){bytes.data, bytes.size},
                                         &given->read, error);
    if (status != WHORL_OK) {
        whorl_input_free(file->input);
        file->input = NULL;
    }
    return name_file(file, status, error);
}

whorl_status whorl_probe_file_decode(whorl_named_bytes bytes, const whorl_overrides *overrides,
                                     whorl_probe_file *file, whorl_error *error)
{
    return decode_file(bytes, overrides ? overrides : &NO_OVERRIDES, false, file, error);
}

static whorl_status read_markup(whorl_probe_input *probe, whorl_error *error)
{
    const whorl_overrides *given = &probe->overrides;
    const whorl_read_options reading = {.marked_on = probe->print.image,
                                        .format = given->markup_format};
    if (!reading.marked_on)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "markup needs an image, and there is none");
    WH_TRY(whorl_read_bytes(given->markup_file->data, given->markup_file->size, &reading,
                            &probe->markup, error));
    if (whorl_input_count(probe->markup) > 1)
        return wh_fail(error, WHORL_ERR_ARGUMENT,
                       "holds %zu prints; take one out with 'whorl convert --print'",
                       whorl_input_count(probe->markup));
    return WHORL_OK;
}

static void confine_to_crop(const whorl_probe_input *probe, whorl_print *print)
{
    if (!print->region.corner_count)
        print->region = probe->crop;
}

static whorl_status apply_overrides(whorl_probe_input *probe, whorl_error *error)
{
    const whorl_overrides *given = &probe->overrides;
    const whorl_print *stated = whorl_input_print(probe->file.input, probe->number - 1);

    probe->print = overridden(*stated, NULL, given);
    probe->grey = stated->image;
    WH_TRY(wh_process_image(probe, error));
    confine_to_crop(probe, &probe->print);
    const whorl_image *image = probe->print.image = probe->mixed ? probe->mixed : probe->grey;

    /* A markup file counts in lengths, so it is read once the resolution is settled. */
    const whorl_enhance_options means = {
        .threads = given->threads, .device = given->device, .extractor = given->extractor};
    WH_TRY(wh_choose_ppi(&probe->print, given->auto_ppi, &means, &probe->resolution, error));
    if (wh_is_overruled(&probe->resolution))
        WH_TRY(wh_adopt_ppi(probe, probe->resolution.used_ppi, error));
    if (given->markup_file)
        WH_TRY(wh_error_prefix(error, read_markup(probe, error),
                               given->markup_name ? given->markup_name : "the markup"));

    probe->print = probe->whole = overridden(*stated, probe->markup, given);
    probe->print.image = probe->whole.image = image;
    confine_to_crop(probe, &probe->print);
    confine_to_crop(probe, &probe->whole);
    if (probe->print.image && probe->print.automatic) {
        probe->print.minutiae = NULL;
        probe->print.minutia_count = 0;
    }
    probe->steering = steer(&probe->print, given);
    return WHORL_OK;
}

static whorl_status check_number(const whorl_probe_input *probe, whorl_error *error)
{
    const size_t count = whorl_input_count(probe->file.input);
    const char *option = probe->overrides.print_option ? probe->overrides.print_option : "print";
    if (probe->number == 0)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "holds %zu prints; choose one with %s", count,
                       option);
    if (probe->number > count && count == 1)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "holds only one print, so %s cannot be %zu",
                       option, probe->number);
    if (probe->number > count)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "%s must be 1 to %zu, not %zu", option, count,
                       probe->number);
    return WHORL_OK;
}

whorl_status whorl_probe_input_open(const whorl_probe_file *file, size_t number,
                                    const whorl_overrides *overrides, whorl_probe_input *probe,
                                    whorl_error *error)
{
    *probe = (whorl_probe_input){
        .file = *file, .number = number, .overrides = overrides ? *overrides : NO_OVERRIDES};
    WH_TRY(name_file(file, check_number(probe, error), error));
    return name_print(probe, apply_overrides(probe, error), error);
}

whorl_status whorl_probe_input_decode(whorl_named_bytes bytes, const whorl_overrides *overrides,
                                      whorl_probe_input *probe, whorl_error *error)
{
    const whorl_overrides *given = overrides ? overrides : &NO_OVERRIDES;
    *probe = (whorl_probe_input){0};
    whorl_probe_file file;
    WH_TRY(decode_file(bytes, given, true, &file, error));
    const bool only = whorl_input_count(file.input) == 1 && (!given->print || given->one_of_two);
    const whorl_status status =
        whorl_probe_input_open(&file, only ? 1 : given->print, given, probe, error);
    probe->owns_file = true;
    if (!probe->mixed)
        wh_input_drop_originals(file.input);
    return status;
}

whorl_status whorl_probe_input_read(const char *path, const whorl_overrides *overrides,
                                    whorl_probe_input *probe, whorl_error *error)
{
    *probe = (whorl_probe_input){0};
    whorl_bytes file;
    WH_TRY(whorl_load_file(path, &file, error));
    const whorl_status status = whorl_probe_input_decode(
        (whorl_named_bytes){path, file.data, file.size}, overrides, probe, error);
    whorl_bytes_free(&file);
    return status;
}

void whorl_probe_input_free(whorl_probe_input *probe)
{
    if (!probe)
        return;
    whorl_template_free(probe->features);
    whorl_input_free(probe->markup);
    whorl_image_free(probe->mixed);
    free((void *)probe->crop.corners);
    if (probe->owns_file)
        whorl_input_free(probe->file.input);
    *probe = (whorl_probe_input){0};
}

static whorl_status find_marks(whorl_probe_input *probe, whorl_error *error)
{
    if (probe->steering.separate_marks)
        WH_TRY(whorl_find_marks(probe->features, &probe->marks, error));
    probe->quality = wh_best_quality(probe->features, &probe->marks);
    return WHORL_OK;
}

/* All that follows whorl_extract_print, wherever that has run. */
static void finish_extraction(whorl_probe_input *probe, const whorl_extract_options *options,
                              whorl_error *outcome)
{
    if (wh_review_scale(probe, options, &probe->features, outcome) == WHORL_OK)
        outcome->status = find_marks(probe, outcome);
    name_print(probe, outcome->status, outcome);
}

whorl_status whorl_probe_input_extract(whorl_probe_input *probe,
                                       const whorl_extract_options *options, whorl_error *error)
{
    if (probe->features)
        return WHORL_OK;
    whorl_error outcome;
    outcome.status = whorl_extract_print(&probe->print, options, &probe->features, &outcome);
    finish_extraction(probe, options, &outcome);
    return wh_error_propagate(&outcome, error);
}

whorl_status whorl_probe_input_delegate(whorl_probe_input *const *probes, size_t count,
                                        const whorl_delegate *delegate,
                                        const whorl_extract_options *options, whorl_error *faults,
                                        whorl_error *error)
{
    whorl_print *prints = calloc(count + 1, sizeof *prints);
    whorl_template **features = calloc(count + 1, sizeof(whorl_template *));
    whorl_status status = prints && features ? WHORL_OK : wh_fail_memory(error);
    for (size_t i = 0; i < count && status == WHORL_OK; i++)
        prints[i] = probes[i]->print;
    if (status == WHORL_OK)
        status = whorl_delegate_extract(delegate, prints, count, options, features, faults, error);
    for (size_t i = 0; i < count && features; i++) {
        probes[i]->features = features[i];
        if (status == WHORL_OK)
            finish_extraction(probes[i], options, &faults[i]);
    }
    free(prints);
    free(features);
    return status;
}

bool whorl_probe_input_note(const whorl_probe_input *probe, size_t number, whorl_probe_note *note)
{
    const whorl_input *files[] = {probe->file.input, probe->markup};
    const char *names[] = {probe->file.name, probe->overrides.markup_name};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const size_t count = files[i] ? whorl_input_note_count(files[i]) : 0;
        if (number < count) {
            *note = (whorl_probe_note){names[i], wh_note("%s", whorl_input_note(files[i], number)),
                                       false};
            return true;
        }
        number -= count;
    }
    whorl_note words;
    for (size_t i = 0; whorl_adjustment_words(probe->overrides.adjustments, i, &words); i++) {
        *note = (whorl_probe_note){probe->file.name,
                                   wh_note("adjustment %zu: %s", i + 1, words.text), true};
        if (number-- == 0)
            return true;
    }
    *note = (whorl_probe_note){probe->file.name, wh_channel_note(probe), false};
    if (note->note.text[0] && number-- == 0)
        return true;
    *note = (whorl_probe_note){probe->file.name, whorl_resolution_note(&probe->resolution),
                               whorl_resolution_is_routine(&probe->resolution)};
    return number == 0 && note->note.text[0];
}

whorl_status whorl_probe_input_query(const whorl_probe_input *probe, whorl_query *query,
                                     whorl_error *error)
{
    WH_TRY(whorl_query_create(probe->features, &probe->steering, query, error));
    query->position = probe->position;
    return WHORL_OK;
}

whorl_audit_probe whorl_probe_input_audit(const whorl_probe_input *probe)
{
    return (whorl_audit_probe){.file = &probe->file.sha256,
                               .number = probe->number,
                               .features = probe->features,
                               .steering = &probe->steering,
                               .position = probe->position};
}
