#include "cli/commands/liveness/liveness_clips.h"

#include <stdlib.h>

#include "base/chars.h"
#include "common/console.h"
#include "common/options.h"
#include "common/paths.h"

/* `folders` is the set of those that are clips already. */
static whorl_status add_file(clip_list *clips, const whorl_file *file, bool live, json_t *folders,
                             whorl_error *error)
{
    const bool is_frame = file->in_folder && whorl_is_frame_name(file->path);
    const size_t length = is_frame ? folder_length(file->path) : strlen(file->path);
    if (is_frame && json_object_getn(folders, file->path, length))
        return WHORL_OK;
    if (is_frame && json_object_setn_new_nocheck(folders, file->path, length, json_true()) != 0)
        return fail_memory(error);
    clip *added = &clips->items[clips->count++];
    *added = (clip){
        .path = wh_string_copy_start(file->path, length),
        .relative = wh_string_copy_start(file->relative, is_frame ? folder_length(file->relative)
                                                                  : strlen(file->relative)),
        .live = live};
    return added->path && added->relative ? WHORL_OK : fail_memory(error);
}

whorl_status clips_add(clip_list *clips, const char *const *paths, size_t path_count, bool live,
                       whorl_error *error)
{
    whorl_file_list *files;
    TRY(whorl_list_files(paths, path_count, &files, error));
    const size_t count = whorl_file_list_count(files);
    clip *items = realloc(clips->items, (clips->count + count + 1) * sizeof *items);
    clips->items = items ? items : clips->items;
    json_t *folders = json_object();
    whorl_status status = items && folders ? WHORL_OK : fail_memory(error);
    for (size_t i = 0; i < count && status == WHORL_OK; i++)
        status = add_file(clips, whorl_file_list_at(files, i), live, folders, error);
    json_decref(folders);
    whorl_file_list_free(files);
    if (count == 0)
        return fail(error, WHORL_ERR_NOT_FOUND, "%s: holds no clips", paths[0]);
    return status;
}

static whorl_status check_labels(const clip_list *clips, json_t *live_files, whorl_error *error)
{
    for (const clip *each = clips->items; each < clips->items + clips->count; each++) {
        const file_identity file = identify_file(each->path);
        if (each->live && json_object_set_new(live_files, file.text, json_true()) != 0)
            return fail_memory(error);
        if (!each->live && file.text[0] && json_object_get(live_files, file.text))
            return fail(error, WHORL_ERR_CONFLICT, "%s: is given both as live and as an attack",
                        each->path);
    }
    return WHORL_OK;
}

whorl_status clips_add_labelled(clip_list *clips, const arguments *args, const char *output_path,
                                whorl_error *error)
{
    TRY(clips_add(clips, args->live.items, args->live.count, true, error));
    TRY(clips_add(clips, args->attack.items, args->attack.count, false, error));
    if (clips->count > WHORL_LIVENESS_MAX_CLIPS)
        return fail(error, WHORL_ERR_LIMIT, "%zu clips are past the limit of %d", clips->count,
                    WHORL_LIVENESS_MAX_CLIPS);
    for (size_t i = 0; i < clips->count; i++)
        TRY(check_not_input(output_path, clips->items[i].path, error));
    json_t *live_files = json_object();
    const whorl_status status = check_labels(clips, live_files, error);
    json_decref(live_files);
    return status;
}

whorl_status clips_read(clip_list *clips, const arguments *args, clip_visitor *visit, void *user,
                        output *out, whorl_error *error)
{
    whorl_face_options options;
    whorl_face_reader *reader;
    TRY(face_options(args, &options, error));
    TRY(whorl_face_reader_create(&options, &reader, error));
#pragma omp parallel for ordered schedule(dynamic) if (clips->count > 1)                           \
    num_threads(thread_count(args))
    for (size_t i = 0; i < clips->count; i++) {
        clip *each = &clips->items[i];
        whorl_error cause;
        whorl_face_read(reader, each->path, &each->face, &cause);
#pragma omp ordered
        {
            if (each->face && whorl_face_clip_note(each->face))
                output_note(out, each->path, whorl_face_clip_note(each->face));
            if (!each->face)
                output_skipped(out, each->path, &cause);
            else if (visit)
                visit(user, each, out);
            console_show_progress("Reading", i + 1, clips->count);
        }
    }
    whorl_face_reader_free(reader);
    return WHORL_OK;
}

whorl_status clips_gather(clip_list *clips, bool only_read, whorl_error *error)
{
    free(clips->samples);
    clips->sample_count = 0;
    clips->samples = calloc(clips->count + 1, sizeof *clips->samples);
    if (!clips->samples)
        return fail_memory(error);
    for (const clip *each = clips->items; each < clips->items + clips->count; each++)
        if (each->face || !only_read)
            clips->samples[clips->sample_count++] = (whorl_liveness_sample){
                .clip = each->face, .live = each->live, .person = each->person, .name = each->path};
    return WHORL_OK;
}

void clip_release(clip *each)
{
    free(each->path);
    free(each->relative);
    free(each->person);
    whorl_face_clip_free(each->face);
}

void clips_free(clip_list *clips)
{
    for (size_t i = 0; i < clips->count; i++)
        clip_release(&clips->items[i]);
    free(clips->items);
    free(clips->samples);
}
