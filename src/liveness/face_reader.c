/* From a video to a face clip, holding no more than one window's frames. */
#include <stdlib.h>
#include <string.h>

#include "base/numeric.h"
#include "liveness/texture.h"

struct whorl_face_reader {
    wh_cascade *cascade; /* NULL if the box was given */
    wh_box box;
    whorl_video_options video;
};

typedef struct kept_frame {
    whorl_frame frame;
    uint8_t *planes;
} kept_frame;

typedef struct reading {
    const whorl_face_reader *reader;
    whorl_face_clip *clip;
    uint64_t step; /* frames from one window's start to the next */
    wh_face_track track;
    kept_frame ring[WH_WINDOW_FRAMES];
    wh_texture texture;
} reading;

whorl_status whorl_face_reader_create(const whorl_face_options *options, whorl_face_reader **reader,
                                      whorl_error *error)
{
    *reader = NULL;
    const whorl_face_options given = options ? *options : (whorl_face_options){0};
    if (given.x < 0 || given.y < 0 || given.width < 0 || (given.width > 0 && given.height < 1))
        return wh_fail(error, WHORL_ERR_ARGUMENT, "the face's box is empty, or starts before 0,0");
    whorl_face_reader *made = calloc(1, sizeof *made);
    if (!made)
        return wh_fail_memory(error);
    made->box = (wh_box){given.x, given.y, given.width, given.height};
    made->video = given.video;
    const whorl_status status =
        given.width ? WHORL_OK : wh_cascade_load(given.cascade, &made->cascade, error);
    if (status == WHORL_OK)
        *reader = made;
    else
        free(made);
    return status;
}

void whorl_face_reader_free(whorl_face_reader *reader)
{
    if (reader)
        wh_cascade_free(reader->cascade);
    free(reader);
}

static whorl_status keep_frame(const whorl_frame *frame, kept_frame *kept, whorl_error *error)
{
    const size_t luma = (size_t)frame->width * (size_t)frame->height;
    const size_t chroma = (size_t)frame->chroma_width * (size_t)frame->chroma_height;
    /* A folder may mix grey images with coloured ones. */
    if (!kept->planes || kept->frame.chroma_width != frame->chroma_width) {
        free(kept->planes);
        kept->planes = malloc(luma + 2 * chroma);
    }
    if (!kept->planes)
        return wh_fail_memory(error);
    kept->frame = *frame;
    kept->frame.luma = memcpy(kept->planes, frame->luma, luma);
    if (frame->cb) {
        kept->frame.cb = memcpy(kept->planes + luma, frame->cb, chroma);
        kept->frame.cr = memcpy(kept->planes + luma + chroma, frame->cr, chroma);
    }
    return WHORL_OK;
}

static whorl_status locate_face(reading *work, const whorl_frame *frame, wh_box *box,
                                whorl_error *error)
{
    if (work->track.cascade) {
        /* The frames between windows count towards the wait for a search of the whole. */
        work->track.wait -= (int)wh_min_size((size_t)work->track.wait, work->step - 1);
        return wh_track_face(&work->track, frame->luma, frame->width, frame->height, box, error);
    }
    *box = work->reader->box;
    if (box->width > frame->width - box->x || box->height > frame->height - box->y)
        return wh_fail(error, WHORL_ERR_CONFLICT,
                       "the box %d,%d,%d,%d does not fit its upright frames of %d x %d", box->x,
                       box->y, box->width, box->height, frame->width, frame->height);
    return WHORL_OK;
}

/* Keeps every other window, so that those of a clip of any length stay evenly spread. */
static void thin_out(reading *work)
{
    whorl_face_clip *clip = work->clip;
    clip->window_count /= 2;
    for (ptrdiff_t i = 1; i < clip->window_count; i++)
        clip->windows[i] = clip->windows[2 * i];
    work->step *= 2;
}

static whorl_status take_frame(reading *work, const whorl_frame *frame, whorl_error *error)
{
    whorl_face_clip *clip = work->clip;
    WH_TRY(keep_frame(frame, &work->ring[clip->frames++ % WH_WINDOW_FRAMES], error));
    const uint64_t start = (uint64_t)clip->window_count * work->step;
    if (clip->frames != start + WH_WINDOW_FRAMES)
        return WHORL_OK;
    if (clip->window_count == WH_MAX_WINDOWS)
        thin_out(work);
    const whorl_frame *frames[WH_WINDOW_FRAMES];
    for (uint64_t t = 0; t < WH_WINDOW_FRAMES; t++)
        frames[t] = &work->ring[(start + t) % WH_WINDOW_FRAMES].frame;
    wh_box box;
    WH_TRY(locate_face(work, frames[WH_TIME_RADII], &box, error));
    return wh_texture_describe(&work->texture, frames, box, &clip->windows[clip->window_count++],
                               error);
}

static whorl_status read_frames(reading *work, const char *path, whorl_error *error)
{
    WH_TRY(wh_texture_begin(&work->texture, error));
    whorl_video *video;
    whorl_status status = whorl_video_open(path, &work->reader->video, &video, error);
    while (status == WHORL_OK) {
        const whorl_frame *frame;
        status = whorl_video_read(video, &frame, error);
        if (!frame)
            break;
        status = wh_error_prefix(error, take_frame(work, frame, error), path);
    }
    if (status == WHORL_OK && whorl_video_note(video))
        work->clip->note = wh_note("%s", whorl_video_note(video));
    whorl_video_close(video);
    return status;
}

whorl_status whorl_face_read(const whorl_face_reader *reader, const char *path,
                             whorl_face_clip **clip, whorl_error *error)
{
    reading work = {.reader = reader,
                    .clip = calloc(1, sizeof *work.clip),
                    .step = WH_WINDOW_STEP,
                    .track = {.cascade = reader->cascade}};
    const whorl_status status = work.clip ? read_frames(&work, path, error) : wh_fail_memory(error);
    wh_texture_end(&work.texture);
    for (int i = 0; i < WH_WINDOW_FRAMES; i++)
        free(work.ring[i].planes);
    *clip = status == WHORL_OK ? work.clip : NULL;
    if (status != WHORL_OK)
        free(work.clip);
    return status;
}

const char *whorl_face_clip_note(const whorl_face_clip *clip)
{
    return clip->note.text[0] ? clip->note.text : NULL;
}
