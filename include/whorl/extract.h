/* From a print to its template. */
#ifndef WHORL_EXTRACT_H
#define WHORL_EXTRACT_H

#include "whorl/common.h"
#include "whorl/enhance.h"
#include "whorl/image.h"
#include "whorl/template.h"

WHORL_BEGIN

typedef struct whorl_extract_options {
    int step;    /* as in whorl_enhance_options */
    bool latent; /* the image is a scene mark */
    int threads; /* 0 uses every core; the template does not depend on it */
    whorl_stage_hook stages;
    whorl_front_end front_end;
    whorl_device device; /* these three as in whorl_enhance_options */
    whorl_extractor *extractor;
    whorl_progress progress;
    uint64_t spare[6];
} whorl_extract_options;

/* WHORL_ERR_POOR if the image is too small or yields fewer than WHORL_MIN_MINUTIAE. */
whorl_status whorl_extract(const whorl_image *image, const whorl_extract_options *options,
                           whorl_template **result, whorl_error *error);

/* Extracts from the print's image, following `region`, `light_ridges` and `latent`, or imports its
 * minutiae. A print with both gives a WHORL_ORIGIN_MARKED template: those minutiae, and the image's
 * maps if it has usable ridges. A region or a minutia off the image is WHORL_ERR_ARGUMENT. */
whorl_status whorl_extract_print(const whorl_print *print, const whorl_extract_options *options,
                                 whorl_template **result, whorl_error *error);

/* Rises whenever the same image would give another template. */
int whorl_extractor_version(void);

WHORL_END

#endif
