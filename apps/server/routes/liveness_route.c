/* Judging an uploaded video, which ffmpeg needs as a file. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "common/text.h"
#include "os/folder.h"
#include "os/program/streams.h"
#include "server/routes/routes.h"

static whorl_status save_video(const whorl_bytes *video, char path[WH_PATH_SIZE],
                               whorl_error *error)
{
    FILE *file = wh_open_temporary(path);
    if (!file)
        return fail(error, WHORL_ERR_IO, "cannot make a temporary file: %s", strerror(errno));
    const bool written = !video->size || fwrite(video->data, video->size, 1, file) == 1;
    if (fclose(file) == 0 && written)
        return WHORL_OK;
    describe(error, WHORL_ERR_IO, "cannot write a temporary file: %s", strerror(errno));
    remove(path);
    return WHORL_ERR_IO;
}

static whorl_status read_face(const whorl_face_reader *reader, const field *file,
                              whorl_face_clip **face, whorl_error *error)
{
    char path[WH_PATH_SIZE];
    TRY(save_video(&file->content, path, error));
    const whorl_status status = whorl_face_read(reader, path, face, error);
    remove(path);
    if (status != WHORL_OK && strncmp(error->message, path, strlen(path)) == 0)
        describe(error, status, "%s%s", file->file_name, error->message + strlen(path));
    return status;
}

static json_t *verdict_to_json(const whorl_liveness_verdict *verdict, const char *note)
{
    return json_pack("{so ss so sI si so*}", "score",
                     isnan(verdict->score) ? json_null()
                                           : json_real(round(verdict->score * 1e3) / 1e3),
                     "decision", whorl_liveness_decision_name(verdict->decision), "reason",
                     text_to_json(verdict->reason[0] ? verdict->reason : NULL), "frames",
                     (json_int_t)verdict->frames, "windows", verdict->windows, "notes",
                     note ? json_pack("[s]", note) : NULL);
}

whorl_status post_liveness(request *call, whorl_error *error)
{
    if (!call->host->model)
        return fail(error, WHORL_ERR_NOT_FOUND, "this server was started without --model");
    const field *file;
    whorl_face_reader *reader;
    whorl_face_clip *face = NULL;
    TRY(request_file(call, "file", &file, error));
    whorl_face_options options;
    TRY(face_options(&call->args, &options, error));
    options.video.untrusted = true;
    TRY(whorl_face_reader_create(&options, &reader, error));
    whorl_status status = read_face(reader, file, &face, error);
    if (status == WHORL_OK) {
        const whorl_liveness_verdict verdict = whorl_liveness_judge(call->host->model, face);
        status =
            reply_json(&call->answer, verdict_to_json(&verdict, whorl_face_clip_note(face)), error);
    }
    whorl_face_clip_free(face);
    whorl_face_reader_free(reader);
    return status;
}
