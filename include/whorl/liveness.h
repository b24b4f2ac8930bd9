/* Face liveness from video: describe clips, train a model on them, judge others, and measure the
 * errors with people kept apart. A model serves only the camera that it was trained for. */
#ifndef WHORL_LIVENESS_H
#define WHORL_LIVENESS_H

#include "whorl/common.h"
#include "whorl/video.h"

WHORL_BEGIN

#define WHORL_LIVENESS_MIN_FRAMES 15
#define WHORL_LIVENESS_MIN_FACE 48     /* pixels a side */
#define WHORL_LIVENESS_MAX_CLIPS 10000 /* to train on or evaluate */
#define WHORL_LIVENESS_MAX_FOLDS 10

typedef struct whorl_face_options {
    int x, y, width, height; /* the face in the upright frames; with a width of 0 it is sought */
    const char *cascade;     /* an OpenCV cascade file; NULL for opencv-data's frontal face */
    whorl_video_options video;
    WHORL_SPARE;
} whorl_face_options;

/* Turns videos into face clips. */
typedef struct whorl_face_reader whorl_face_reader;

/* The textures of a face through one video, in at most 210 kB however long that is. */
typedef struct whorl_face_clip whorl_face_clip;

whorl_status whorl_face_reader_create(const whorl_face_options *options, whorl_face_reader **reader,
                                      whorl_error *error);
void whorl_face_reader_free(whorl_face_reader *reader);

/* A video without a usable face is no failure: its clip cannot be judged, and says why. */
whorl_status whorl_face_read(const whorl_face_reader *reader, const char *path,
                             whorl_face_clip **clip, whorl_error *error);
void whorl_face_clip_free(whorl_face_clip *clip);

/* Its video's, as from whorl_video_note. */
const char *whorl_face_clip_note(const whorl_face_clip *clip);

typedef enum whorl_liveness_recipe {
    WHORL_RECIPE_AUTO = 0, /* motion and YCbCr; motion alone unless most clips have colour */
    WHORL_RECIPE_MOTION,   /* LBP-TOP on luma; the only one for grey video */
    WHORL_RECIPE_YCBCR,    /* LBP on each of these three channels */
    WHORL_RECIPE_HSV,
    WHORL_RECIPE_COLOUR, /* YCbCr and HSV */
    WHORL_RECIPE_MOTION_YCBCR,
    WHORL_RECIPE_ALL,
} whorl_liveness_recipe;

/* "motion", "motion+ycbcr", ... */
const char *whorl_liveness_recipe_name(whorl_liveness_recipe recipe);

typedef enum whorl_liveness_decision {
    WHORL_CANNOT_JUDGE = 0,
    WHORL_ATTACK,
    WHORL_LIVE,
} whorl_liveness_decision;

/* "cannot-judge", "attack" or "live". */
const char *whorl_liveness_decision_name(whorl_liveness_decision decision);

typedef struct whorl_liveness_verdict {
    whorl_liveness_decision decision;
    double score;     /* above 0 for live; NAN if the clip cannot be judged */
    char reason[128]; /* why it cannot; otherwise empty */
    uint64_t frames;  /* in the video */
    int windows;      /* of time, whose scores were averaged */
    WHORL_SPARE;
} whorl_liveness_verdict;

/* Whether a recipe can use the clip. If not, the verdict says why. */
bool whorl_face_clip_suits(const whorl_face_clip *clip, whorl_liveness_recipe recipe,
                           whorl_liveness_verdict *verdict);

typedef struct whorl_liveness_sample {
    const whorl_face_clip *clip;
    bool live;
    /* These two are for evaluation. Case and spaces in a person's name are ignored. */
    const char *person;
    const char *name; /* of the clip, for messages */
    WHORL_SPARE;
} whorl_liveness_sample;

/* `recipe` itself, unless that is WHORL_RECIPE_AUTO. */
whorl_liveness_recipe whorl_liveness_choose_recipe(const whorl_liveness_sample *samples,
                                                   size_t count, whorl_liveness_recipe recipe);

typedef struct whorl_liveness_model whorl_liveness_model;

/* Leaves out the clips that do not suit the recipe; WHORL_ERR_POOR if no live clip or no attack is
 * left. It silences libsvm, which has one such setting for the whole process. */
whorl_status whorl_liveness_train(const whorl_liveness_sample *samples, size_t count,
                                  whorl_liveness_recipe recipe, whorl_liveness_model **model,
                                  whorl_error *error);
void whorl_liveness_model_free(whorl_liveness_model *model);

/* Never WHORL_RECIPE_AUTO. */
whorl_liveness_recipe whorl_liveness_model_recipe(const whorl_liveness_model *model);

/* Cannot judge a clip that does not suit the model, nor call one live that is unlike all those that
 * it was trained on. */
whorl_liveness_verdict whorl_liveness_judge(const whorl_liveness_model *model,
                                            const whorl_face_clip *clip);

/* The file appears whole or not at all. */
whorl_status whorl_liveness_model_write(const whorl_liveness_model *model, const char *path,
                                        whorl_error *error);
whorl_status whorl_liveness_model_read(const char *path, whorl_liveness_model **model,
                                       whorl_error *error);

/* From the bytes of such a file. */
whorl_status whorl_liveness_model_parse(const void *data, size_t size, whorl_liveness_model **model,
                                        whorl_error *error);

typedef struct whorl_liveness_tally {
    size_t judged, wrong, unjudged; /* clips; the wrong are among the judged */
} whorl_liveness_tally;

typedef struct whorl_liveness_errors {
    whorl_liveness_recipe recipe;
    size_t people, folds;
    whorl_liveness_tally attacks, live;
    /* The share of judged attacks called live, of judged live clips called attacks, and the mean of
     * the two; NAN where none was judged. */
    double apcer, bpcer, hter;
    WHORL_SPARE;
} whorl_liveness_errors;

/* WHORL_ERR_CONFLICT unless two people or more have live clips, and two or more have attacks. The
 * clips themselves are not looked at, and may still be NULL. */
whorl_status whorl_liveness_check_people(const whorl_liveness_sample *samples, size_t count,
                                         whorl_error *error);

/* Judges each clip by a model trained without its person, and fills in `count` verdicts. Past
 * WHORL_LIVENESS_MAX_FOLDS people, several are left out at a time. WHORL_ERR_CONFLICT if people
 * cannot be kept apart, as when one video is listed under two of them. */
whorl_status whorl_liveness_evaluate(const whorl_liveness_sample *samples, size_t count,
                                     whorl_liveness_recipe recipe, const whorl_progress *progress,
                                     whorl_liveness_verdict *verdicts,
                                     whorl_liveness_errors *errors, whorl_error *error);

/* A table with the columns clip and person. Relative paths start from its folder. */
typedef struct whorl_cast whorl_cast;

typedef struct whorl_role {
    const char *path, *person;
} whorl_role;

whorl_status whorl_cast_read(const char *path, whorl_cast **cast, whorl_error *error);

/* The same in another encoding than UTF-8; see whorl_text_decode. */
whorl_status whorl_cast_read_as(const char *path, const char *encoding, whorl_cast **cast,
                                whorl_error *error);
void whorl_cast_free(whorl_cast *cast);

/* From 0; NULL after the last. */
const whorl_role *whorl_cast_role(const whorl_cast *cast, size_t number);

WHORL_END

#endif
