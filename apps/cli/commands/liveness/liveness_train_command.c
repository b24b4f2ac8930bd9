#include "cli/commands/command.h"
#include "cli/commands/liveness/liveness_clips.h"
#include "common/paths.h"
#include "os/folder.h"

static const column columns[] = {
    {.name = "model", .kind = COLUMN_TEXT},
    {.name = "recipe", .kind = COLUMN_TEXT},
    {.name = "live", .kind = COLUMN_INTEGER},
    {.name = "attacks", .kind = COLUMN_INTEGER},
};

/* With MODEL forgotten, or mistyped, a video could stand in its place. */
static whorl_status check_replaceable(const char *path, whorl_error *error)
{
    if (wh_is_folder(path))
        return fail_usage(error, "%s: is a folder; MODEL is the file to write", path);
    if (!wh_is_regular_file(path))
        return WHORL_OK;
    whorl_liveness_model *old;
    const whorl_status status = whorl_liveness_model_read(path, &old, error);
    whorl_liveness_model_free(old);
    if (status == WHORL_ERR_FORMAT || status == WHORL_ERR_LIMIT)
        return fail(error, WHORL_ERR_CONFLICT, "%s: is no liveness model, and so is not replaced",
                    path);
    return WHORL_OK;
}

/* Reports each clip as done or skipped, and counts the attacks and the live clips that are used. */
static void report_clips(const clip_list *clips, whorl_liveness_recipe recipe, output *out,
                         int64_t used[2])
{
    for (size_t i = 0; i < clips->sample_count; i++) {
        const whorl_liveness_sample *each = &clips->samples[i];
        whorl_liveness_verdict verdict;
        if (whorl_face_clip_suits(each->clip, recipe, &verdict)) {
            output_done(out, each->name);
            used[each->live]++;
        } else {
            whorl_error cause;
            describe(&cause, WHORL_ERR_POOR, "%s: %s", each->name, verdict.reason);
            output_skipped(out, each->name, &cause);
        }
    }
}

static whorl_status train(clip_list *clips, const arguments *args, output *out, whorl_error *error)
{
    const char *path = args->operands[0];
    TRY(check_replaceable(path, error));
    TRY(clips_add_labelled(clips, args, path, error));
    TRY(clips_read(clips, args, NULL, NULL, out, error));
    TRY(clips_gather(clips, true, error));
    const whorl_liveness_recipe recipe =
        whorl_liveness_choose_recipe(clips->samples, clips->sample_count, args->recipe);
    int64_t used[2] = {0};
    report_clips(clips, recipe, out, used);

    whorl_liveness_model *model;
    TRY(whorl_liveness_train(clips->samples, clips->sample_count, recipe, &model, error));
    const whorl_status status = whorl_liveness_model_write(model, path, error);
    whorl_liveness_model_free(model);
    TRY(status);
    output_record(out, columns, COUNT_OF(columns),
                  (cell[]){{.text = path},
                           {.text = whorl_liveness_recipe_name(recipe)},
                           {.integer = used[true]},
                           {.integer = used[false]}});
    return WHORL_OK;
}

static whorl_status run(const arguments *args, output *out, whorl_error *error)
{
    clip_list clips = {0};
    const whorl_status status = train(&clips, args, out, error);
    clips_free(&clips);
    return status;
}

const command liveness_train_command = {
    .name = "liveness train",
    .operands = "MODEL",
    .summary = "Learn to tell live faces from attacks on one camera",
    .description =
        "Learns from videos of live faces and of attacks, such as prints and replays,\n"
        "and writes MODEL. Record both kinds with the camera that the model will serve:\n"
        "on another it may do no better than chance. A clip is a video file or a folder\n"
        "of frames. One without a usable face is skipped.\n",
    .examples = "whorl liveness train door.model --live live/ --attack attack/\n"
                "whorl liveness train ir.model --live a/ --attack b/ --recipe motion\n",
    .required = {FLAG_LIVE, FLAG_ATTACK},
    .optional = {FLAG_RECIPE, FACE_FLAGS},
    .run = run,
};
