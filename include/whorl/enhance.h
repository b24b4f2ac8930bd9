/* Enhancement of a print's ridges. */
#ifndef WHORL_ENHANCE_H
#define WHORL_ENHANCE_H

#include "whorl/common.h"
#include "whorl/gpus.h"
#include "whorl/image.h"

WHORL_BEGIN

/* Shows each intermediate result to `show`, if set, under a fixed name. The picture is only
 * valid during the call. */
typedef struct whorl_stage_hook {
    void (*show)(void *user, const char *stage, const whorl_image *picture);
    void *user;
} whorl_stage_hook;

/* In pixels at WHORL_PPI. A step of 0 means the default. */
#define WHORL_DEFAULT_STEP 8
#define WHORL_MAX_STEP 32

/* The largest image or region to enhance or extract, at WHORL_PPI: 40 cm square. */
#define WHORL_MAX_MEGAPIXELS 64

/* What finds the ridges. By default whorl_extract uses the learned front end, and whorl_enhance
 * does for a scene mark; but giving a step chooses the adaptive one, which alone has steps. */
typedef enum whorl_front_end {
    WHORL_FRONT_END_DEFAULT = 0,
    WHORL_FRONT_END_ADAPTIVE, /* local spectra and matched filters: fast */
    WHORL_FRONT_END_LEARNED,  /* a small network: slower, and far better on poor prints */
} whorl_front_end;

/* Keeps the GPUs' buffers and the networks' weights from call to call. Any number of threads may
 * use one at once, and each image goes to the GPU that is least busy. */
typedef struct whorl_extractor whorl_extractor;

/* Succeeds without a GPU too; it is the calls with WHORL_DEVICE_CUDA that then fail. */
whorl_status whorl_extractor_create(whorl_extractor **result, whorl_error *error);

/* The same on chosen GPUs. It fails if one that is named cannot be used. */
whorl_status whorl_extractor_create_on(const whorl_gpus *gpus, whorl_extractor **result,
                                       whorl_error *error);

void whorl_extractor_free(whorl_extractor *extractor);

typedef struct whorl_enhance_options {
    int step;    /* pixels between local analyses; 1 analyses every pixel */
    bool latent; /* the image is a scene mark */
    int threads; /* 0 uses every core */
    whorl_stage_hook stages;
    whorl_front_end front_end;
    /* The learned front end gives the same bits on every device, and WHORL_DEVICE_AUTO runs it on
     * the GPU if there is an extractor. The adaptive one rounds differently there, so only
     * WHORL_DEVICE_CUDA moves it. */
    whorl_device device;
    whorl_extractor *extractor; /* borrowed; without one, each call sets up the GPU anew */
    whorl_progress progress;    /* of the learned front end; the other is too quick to need it */
    uint64_t spare[6];
} whorl_enhance_options;

typedef struct whorl_enhance_info {
    double period;     /* the dominant distance between ridges, in the image's pixels */
    double foreground; /* the share of the image that holds ridges */
    WHORL_SPARE;
} whorl_enhance_info;

/* Dark ridges on white, of the same size as `image`. `info` may be NULL.
 * WHORL_ERR_POOR if the image is too small or has no ridges. */
whorl_status whorl_enhance(const whorl_image *image, const whorl_enhance_options *options,
                           whorl_image **enhanced, whorl_enhance_info *info, whorl_error *error);

WHORL_END

#endif
