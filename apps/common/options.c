#include "common/options.h"

#include "common/failure.h"
#include "common/paths.h"
#include "os/folder.h"

static whorl_front_end chosen_front_end(const arguments *args)
{
    return args->fast ? WHORL_FRONT_END_ADAPTIVE : WHORL_FRONT_END_DEFAULT;
}

whorl_read_options read_options(const arguments *args)
{
    return (whorl_read_options){.ppi = wants_auto_ppi(args) ? 0 : args->ppi.x,
                                .ppi_y = args->ppi.y != args->ppi.x ? args->ppi.y : 0,
                                .format = !args->from && args->size.x > 0 ? "raw" : args->from,
                                .width = (int)args->size.x,
                                .height = (int)args->size.y,
                                .encoding = args->encoding};
}

whorl_write_options write_options(const arguments *args)
{
    return (whorl_write_options){.agency = args->agency,
                                 .destination = args->destination,
                                 .captured = args->captured,
                                 .fields = args->fields.items,
                                 .field_count = args->fields.count,
                                 .keep_others = args->keep_others};
}

whorl_overrides probe_overrides(const arguments *args)
{
    return (whorl_overrides){
        .read = read_options(args),
        .auto_ppi = wants_auto_ppi(args),
        .position = args->positions.count == 1 ? args->positions.items[0] : WHORL_POSITION_UNKNOWN,
        .print = (size_t)args->print,
        .print_option = args->name_of(FLAG_PRINT),
        .ignore_markup = args->no_markup,
        .markup_file = args->markup ? &args->markup_content : NULL,
        .markup_name = args->markup,
        .markup_format = args->from,
        .latent = args->latent,
        .light_ridges = args->light_ridges,
        .channel = args->channel,
        .adjustments = args->adjust,
        .region = {args->roi.corners, args->roi.count},
        .orientation = {args->given[FLAG_ORIENTATION], args->orientation, WHORL_USUAL_UNCERTAINTY},
        .has_reversal = args->given[FLAG_MIRRORED],
        .reversal = args->mirrored,
        .has_rotation = args->given[FLAG_ROTATION],
        .rotation = args->rotation,
        .has_positions = args->positions.count || args->probe_positions.count,
        .threads = args->threads,
        .device = args->device,
        .extractor = args->extractor,
    };
}

whorl_extract_options extract_options(const arguments *args)
{
    return (whorl_extract_options){.step = args->step,
                                   .threads = args->threads,
                                   .front_end = chosen_front_end(args),
                                   .device = args->device,
                                   .extractor = args->extractor};
}

whorl_enhance_options enhance_options(const arguments *args)
{
    return (whorl_enhance_options){.step = args->step,
                                   .latent = args->latent,
                                   .threads = args->threads,
                                   .front_end = chosen_front_end(args),
                                   .device = args->device,
                                   .extractor = args->extractor};
}

whorl_search_options search_options(const arguments *args, whorl_progress progress)
{
    return (whorl_search_options){
        .top = (size_t)args->top,
        .exhaustive = args->exhaustive,
        .threads = args->threads,
        .collection = args->collection,
        .positions = args->positions.count ? args->positions.items : NULL,
        .position_count = args->positions.count,
        .progress = progress,
    };
}

whorl_resident_options resident_options(const arguments *args, whorl_progress progress)
{
    return (whorl_resident_options){.device = args->device,
                                    .gpu_memory = megabytes(args->gpu_memory),
                                    .threads = args->threads,
                                    .gpus = args->gpus,
                                    .progress = progress};
}

whorl_status check_run_flags(const arguments *args, whorl_error *error)
{
    return args->fpir < 1
               ? WHORL_OK
               : fail_usage(error, "%s 1 would make every print a hit", args->name_of(FLAG_FPIR));
}

whorl_run_options run_options(const arguments *args, whorl_progress progress)
{
    return (whorl_run_options){.fpir = args->fpir,
                               .searcher.device = args->device,
                               .searcher.gpus = args->gpus,
                               .searcher.gpu_memory = megabytes(args->gpu_memory),
                               .threads = args->threads,
                               .progress = progress};
}

whorl_status face_options(const arguments *args, whorl_face_options *options, whorl_error *error)
{
    const int *box = args->box.items;
    if (args->given[FLAG_BOX] && (args->box.count != 4 || box[2] == 0 || box[3] == 0))
        return fail_usage(error, "%s takes X,Y,W,H, with a width and a height above 0",
                          args->name_of(FLAG_BOX));
    if (args->given[FLAG_BOX] && args->cascade)
        return fail_usage(error, "--box leaves nothing for --cascade to find; give one of them");
    *options =
        (whorl_face_options){.x = box[0],
                             .y = box[1],
                             .width = box[2],
                             .height = box[3],
                             .cascade = args->cascade,
                             .video = {.width = (int)args->size.x, .height = (int)args->size.y}};
    return WHORL_OK;
}

static bool is_field_tag(const char *text)
{
    static const char digits[] = "0123456789";
    const char *dot = text + strspn(text, digits);
    return dot > text && *dot == '.' && dot[1] && !dot[1 + strspn(dot + 1, digits)];
}

whorl_status check_id_flags(const arguments *args, whorl_error *error)
{
    if (args->id && args->given[FLAG_ID_FROM])
        return fail_usage(error, "give %s or %s, not both", args->name_of(FLAG_ID),
                          args->name_of(FLAG_ID_FROM));
    if (id_field(args) && !is_field_tag(id_field(args)))
        return fail_usage(error, "%s takes name, path or a field such as 2.018, not '%s'",
                          args->name_of(FLAG_ID_FROM), args->id_from);
    return WHORL_OK;
}

static whorl_status split_meta(const arguments *args, split_metadata *split, whorl_error *error)
{
    for (size_t i = 0; i < args->meta.count; i++) {
        const char *text = args->meta.items[i];
        const size_t length = strcspn(text, "=");
        if (!text[length] || length > WHORL_MAX_NAME)
            return fail_usage(error, "%s takes KEY=VALUE, the key up to %d bytes, not '%s'",
                              args->name_of(FLAG_META), WHORL_MAX_NAME, text);
        memcpy(split->keys[i], text, length);
        split->keys[i][length] = '\0';
        split->pairs[i] = (whorl_metadata){split->keys[i], text + length + 1};
    }
    split->count = args->meta.count;
    if (args->full_name)
        split->pairs[split->count++] = (whorl_metadata){WHORL_KEY_NAME, args->full_name};
    if (!args->born)
        return WHORL_OK;
    split->pairs[split->count++] = (whorl_metadata){WHORL_KEY_BORN, split->born.text};
    return whorl_birth_date(args->born, &split->born, error);
}

whorl_status ingest_options(const arguments *args, split_metadata *split,
                            whorl_ingest_options *options, whorl_error *error)
{
    if (args->positions.count > 1)
        return fail_usage(error, "enroll takes one %s, which applies to every print",
                          args->name_of(FLAG_POSITION));
    TRY(split_meta(args, split, error));
    *options = (whorl_ingest_options){
        .id = args->id,
        .front_end = chosen_front_end(args),
        .device = args->device,
        .extractor = args->extractor,
        .id_from = wants_id_from_path(args) ? WHORL_ID_FROM_PATH : WHORL_ID_FROM_NAME,
        .id_field = id_field(args),
        .skipped = args->skipped,
        .collection = args->collection,
        .metadata = split->pairs,
        .metadata_count = split->count,
        .position = args->positions.count ? args->positions.items : NULL,
        .impression = args->given[FLAG_IMPRESSION] ? &args->impression : NULL,
        .read = read_options(args),
        .auto_ppi = wants_auto_ppi(args),
        .add.no_images = args->no_images,
        .add.update_metadata = args->update_meta,
        .actor = args->actor,
        .threads = args->threads,
    };
    if (args->replace || args->add)
        options->add.if_taken = args->replace ? WHORL_TAKEN_REPLACE : WHORL_TAKEN_ADD;
    return WHORL_OK;
}

whorl_case_report case_report(const arguments *args, const whorl_probe_input *probe)
{
    return (whorl_case_report){.case_id = args->case_id,
                               .exhibit = args->exhibit,
                               .file_name = wh_file_name(probe->file.name),
                               .probe = whorl_probe_input_audit(probe),
                               .print = &probe->print,
                               .opened = probe,
                               .front_end = chosen_front_end(args),
                               .candidate = (int64_t)args->candidate,
                               .mark = (int64_t)args->mark};
}

whorl_status check_latent_flags(const arguments *args, whorl_error *error)
{
    if (args->positions.count > WHORL_MAX_POSITIONS)
        return fail_usage(error, "%s takes at most %d", args->name_of(FLAG_POSITION),
                          WHORL_MAX_POSITIONS);
    return check_run_flags(args, error);
}

static whorl_markup markup_of(const whorl_probe_input *probe, const arguments *args)
{
    whorl_markup markup = whorl_probe_input_markup(probe);
    whorl_positions *sources = &markup.steering.sources;
    for (size_t i = 0; i < args->positions.count; i++)
        sources->items[sources->count++] = args->positions.items[i];
    return markup;
}

whorl_latent latent_to_keep(const arguments *args, const whorl_probe_input *probe,
                            const whorl_bytes *content)
{
    const whorl_print *print = &probe->print;
    whorl_latent latent = {
        .case_id = args->case_id,
        .exhibit = args->exhibit,
        .source = {.data = content->data,
                   .size = content->size,
                   .name = wh_file_name(probe->file.name),
                   .read = read_options(args)},
        .source_print = probe->number - 1,
        .markup = markup_of(probe, args),
        .image = probe->grey,
        .revises =
            args->given[FLAG_REVISION] && !args->revision ? WHORL_NO_REVISION : args->revision,
    };
    if (wants_auto_ppi(args)) { /* the resolution chosen is what must be kept */
        latent.source.read.ppi = print->ppi_x;
        latent.source.read.ppi_y = print->ppi_y != print->ppi_x ? print->ppi_y : 0;
    }
    return latent;
}

whorl_status check_has_image(const whorl_probe_input *probe, whorl_error *error)
{
    return probe->print.image ? WHORL_OK
                              : fail(error, WHORL_ERR_FORMAT, "%s: holds minutiae, not an image",
                                     probe->file.name);
}

whorl_status read_conclusion(const char *text, whorl_conclusion *conclusion, whorl_error *error)
{
    *conclusion = WHORL_IDENTIFICATION;
    for (const char *name; (name = whorl_conclusion_name(*conclusion)); ++*conclusion)
        if (strcmp(name, text) == 0)
            return WHORL_OK;
    return fail_usage(
        error, "conclusion takes identification, exclusion or inconclusive, not '%.64s'", text);
}
