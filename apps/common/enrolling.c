#include "common/enrolling.h"

#include "common/failure.h"

const char *const OUTCOME_NAMES[] = {
    [WHORL_OUTCOME_ENROLLED] = "enrolled",
    [WHORL_OUTCOME_REPLACED] = "replaced",
    [WHORL_OUTCOME_ALREADY_THERE] = "already_there",
    [WHORL_OUTCOME_SKIPPED] = "skipped",
};

static whorl_status split_facts(const arguments *args, facts *split, whorl_error *error)
{
    for (size_t i = 0; i < args->meta.count; i++) {
        const char *text = args->meta.items[i];
        const size_t length = strcspn(text, "=");
        if (!text[length] || length > WHORL_MAX_NAME)
            return fail_usage(error, "%s takes KEY=VALUE, the key up to %d bytes, not '%s'",
                              flag_name(args, FLAG_META), WHORL_MAX_NAME, text);
        memcpy(split->keys[i], text, length);
        split->keys[i][length] = '\0';
        split->pairs[i] = (whorl_metadata){split->keys[i], text + length + 1};
    }
    return WHORL_OK;
}

whorl_status ingest_options(const arguments *args, facts *split, whorl_ingest_options *options,
                            whorl_error *error)
{
    if (args->positions.count > 1)
        return fail_usage(error, "enroll takes one %s, which applies to every print",
                          flag_name(args, FLAG_POSITION));
    TRY(split_facts(args, split, error));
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
        .metadata_count = args->meta.count,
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
