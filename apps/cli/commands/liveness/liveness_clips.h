/* The videos that the liveness commands are given, and reading their faces. */
#ifndef CLI_LIVENESS_CLIPS_H
#define CLI_LIVENESS_CLIPS_H

#include "cli/output/output.h"

#define FACE_FLAGS FLAG_BOX, FLAG_CASCADE, FLAG_SIZE, FLAG_THREADS, FLAG_FORMAT

typedef struct clip {
    char *path;
    char *relative; /* below the folder given, without its extension; empty for that folder */
    char *person;   /* NULL until it is known */
    bool live;
    whorl_face_clip *face; /* NULL until it is read, and if that fails */
} clip;

/* Starts zeroed. */
typedef struct clip_list {
    clip *items;
    size_t count;
    whorl_liveness_sample *samples; /* see clips_gather */
    size_t sample_count;
} clip_list;

/* Appends the clips that the paths stand for. The images of one folder are one clip. */
whorl_status clips_add(clip_list *clips, const char *const *paths, size_t path_count, bool live,
                       whorl_error *error);

/* Those of --live and --attack, none of which may be the file to be written. */
whorl_status clips_add_labelled(clip_list *clips, const arguments *args, const char *output_path,
                                whorl_error *error);

/* Called in the list's order for each clip that could be read. */
typedef void clip_visitor(void *user, clip *each, output *out);

/* Reads several clips at a time, and reports those that fail as skipped. */
whorl_status clips_read(clip_list *clips, const arguments *args, clip_visitor *visit, void *user,
                        output *out, whorl_error *error);

/* Makes `samples` of the clips that have been read, or of all. */
whorl_status clips_gather(clip_list *clips, bool only_read, whorl_error *error);

void clip_release(clip *each);
void clips_free(clip_list *clips);

#endif
