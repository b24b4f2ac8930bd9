#include "cli/commands/command.h"
#include "cli/commands/liveness/liveness_clips.h"

static const column columns[] = {
    {.name = "clip", .kind = COLUMN_TEXT},
    {.name = "score", .kind = COLUMN_FIXED, .decimals = 3},
    {.name = "decision", .kind = COLUMN_TEXT},
    {.name = "frames", .kind = COLUMN_INTEGER},
    {.name = "windows", .kind = COLUMN_INTEGER},
    {.name = "reason", .kind = COLUMN_TEXT},
};

static void judge(void *model, clip *each, output *out)
{
    const whorl_liveness_verdict verdict = whorl_liveness_judge(model, each->face);
    whorl_face_clip_free(each->face);
    each->face = NULL;
    output_row(out, (cell[]){{.text = each->path},
                             {.real = verdict.score},
                             {.text = whorl_liveness_decision_name(verdict.decision)},
                             {.integer = (int64_t)verdict.frames},
                             {.integer = verdict.windows},
                             {.text = verdict.reason[0] ? verdict.reason : NULL}});
    output_done(out, each->path);
    if (verdict.decision != WHORL_LIVE)
        output_rejected(out);
}

/* A camera that saved no frames must not pass because another clip did. */
static void skip_empty_folders(const arguments *args, output *out)
{
    for (size_t i = 1; i < args->operand_count; i++) {
        clip_list alone = {0};
        whorl_error cause;
        if (clips_add(&alone, &args->operands[i], 1, false, &cause) != WHORL_OK)
            output_skipped(out, args->operands[i], &cause);
        clips_free(&alone);
    }
}

static whorl_status run(const arguments *args, output *out, whorl_error *error)
{
    whorl_liveness_model *model;
    TRY(whorl_liveness_model_read(args->operands[0], &model, error));
    clip_list clips = {0};
    whorl_status status =
        clips_add(&clips, args->operands + 1, args->operand_count - 1, false, error);
    if (status == WHORL_OK) {
        output_columns(out, columns, COUNT_OF(columns));
        skip_empty_folders(args, out);
        status = clips_read(&clips, args, judge, model, out, error);
    }
    clips_free(&clips);
    whorl_liveness_model_free(model);
    return status;
}

const command liveness_check_command = {
    .name = "liveness check",
    .operands = "MODEL PATH...",
    .summary = "Judge whether the face in a video is live",
    .description = "Gives each clip a score, above 0 for live, and a decision: live, attack or\n"
                   "cannot-judge, with the reason. A clip is a video file or a folder of frames.\n"
                   "The exit status is 0 only if every clip is live, and 4 if one is judged not.\n",
    .examples = "whorl liveness check door.model visitor.mp4\n"
                "whorl liveness check door.model clips/ --format csv\n"
                "whorl liveness check ir.model face.raw --size 640x480 --box 200,100,240,240\n",
    .optional = {FACE_FLAGS},
    .run = run,
};
