/* Pictures of templates and of the evidence for a match, written as PNG. */
#ifndef WHORL_REPORT_H
#define WHORL_REPORT_H

#include "whorl/common.h"
#include "whorl/image.h"
#include "whorl/match.h"
#include "whorl/template.h"

WHORL_BEGIN

/* The minutiae and the ridge area drawn over `image`, or over a blank page if that is NULL. */
whorl_status whorl_draw_overlay(const whorl_image *image, const whorl_template *features,
                                const char *path, whorl_error *error);

typedef struct whorl_pictured_print {
    const whorl_image *image; /* or NULL */
    const whorl_template *features;
} whorl_pictured_print;

/* Probe and print side by side at one scale and rotation, their paired minutiae numbered. */
whorl_status whorl_draw_match(whorl_pictured_print probe, whorl_pictured_print print,
                              const whorl_match *match, const char *path, whorl_error *error);

WHORL_END

#endif
