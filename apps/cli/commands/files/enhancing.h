/* What `enhance` does with one print, and with many. */
#ifndef CLI_ENHANCING_H
#define CLI_ENHANCING_H

#include "cli/input/source.h"

typedef struct enhancement {
    const char *output;
    whorl_stage_hook stages;
    int threads;
    whorl_enhance_info info; /* the result */
} enhancement;

/* Enhances the print and writes it. Says nothing, so any thread may call it. */
whorl_status enhance_source(const source *in, const arguments *args, enhancement *job,
                            whorl_error *error);
whorl_status enhance_in_memory(const source *in, const arguments *args, enhancement *job,
                               whorl_image **enhanced, whorl_error *error);

/* As the one result, or as a row among several. */
void enhancement_show(const enhancement *job, bool alone, output *out);

/* Every file that the operands stand for, into the folder that --output names. */
whorl_status enhance_into_folder(const arguments *args, output *out, whorl_error *error);

#endif
