/* Comparing two templates. */
#ifndef WHORL_MATCH_H
#define WHORL_MATCH_H

#include "whorl/common.h"
#include "whorl/template.h"

WHORL_BEGIN

typedef struct whorl_probe_options {
    bool limit_rotation; /* otherwise the probe may be turned by any angle */
    double rotation;     /* the limit: degrees either way, 0 to 180 */
    double orientation;  /* degrees by which the image shows the finger turned from upright; the
                            limit is counted from there */
    bool mirrored;       /* the image is reversed left to right, as some lifts are */
    WHORL_SPARE;
} whorl_probe_options;

/* A template made ready for many comparisons. It keeps its own copy. */
typedef struct whorl_probe whorl_probe;

whorl_status whorl_probe_create(const whorl_template *features, const whorl_probe_options *options,
                                whorl_probe **probe, whorl_error *error);
void whorl_probe_free(whorl_probe *probe);

/* Two minutiae taken for the same, by their numbers in each template. */
typedef struct whorl_pair {
    uint16_t probe, print;
} whorl_pair;

typedef struct whorl_match {
    double score;    /* higher is better; a whole number of hundredths */
    double fmr;      /* the estimated chance that one unrelated print scores as high */
    double rotation; /* degrees by which the probe must turn to lie on the print */
    size_t pair_count;
    const whorl_pair *pairs;
    bool mirrored; /* the probe is flipped left to right before it is turned */
    /* If the query separates marks: which of whorl_find_marks has most of the pairs, from 1. */
    uint8_t mark;
    WHORL_SPARE;
} whorl_match;

/* The match holds its own pairs, and outlives both arguments. Non-mates are no failure: they get a
 * low score. */
whorl_status whorl_compare(const whorl_probe *probe, const whorl_template *print,
                           whorl_match **match, whorl_error *error);
void whorl_match_free(whorl_match *match);

WHORL_END

#endif
