/* Comparing two prints, and the decisions drawn from a comparison. Safe on any thread. */
#ifndef CLI_COMPARING_H
#define CLI_COMPARING_H

#include "cli/input/source.h"

/* What is said of the mark does not hold for the print that it is compared with. */
arguments for_second(const arguments *args);

/* Both must have been extracted. */
whorl_status compare_sources(const source *first, const source *second,
                             const whorl_steering *steering, whorl_match **match,
                             whorl_error *error);

static inline const char *verify_decision(double fmr, const arguments *args)
{
    return fmr <= args->fmr ? "match" : "no-match";
}

static inline const char *search_decision(double fpir, const arguments *args)
{
    return fpir <= args->fpir ? "hit" : "no-hit";
}

/* Empty unless they do not match at --fmr, and their scales may be why. */
whorl_note comparison_note(const source *first, const source *second, const whorl_match *match,
                           const arguments *args);

#endif
