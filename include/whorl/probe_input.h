/* From a print of a file, and the examiner's word on it, to a template and a steering. The command,
 * the server and Python all go this way:
 *
 *     whorl_probe_input_open(input, 0, &overrides, &opened, &error);
 *     whorl_probe_input_extract(&opened, NULL, &features, &error);
 *     whorl_query_create(features, &opened.steering, &query, &error);
 */
#ifndef WHORL_PROBE_INPUT_H
#define WHORL_PROBE_INPUT_H

#include "whorl/extract.h"
#include "whorl/formats.h"
#include "whorl/resolution.h"
#include "whorl/steering.h"

WHORL_BEGIN

/* Each part overrules those before it, and the first the print's own file. It owns nothing. */
typedef struct whorl_overrides {
    bool ignore_markup;       /* work from the image alone */
    const whorl_print *drawn; /* markup that takes the place of the file's; or NULL */
    /* A file of markup on the image, or NULL, with its name for messages and its format as in
     * whorl_read_options. */
    const whorl_bytes *markup_file;
    const char *markup_name, *markup_format;

    bool latent, light_ridges;
    whorl_region region;
    whorl_orientation orientation;
    bool has_reversal, has_rotation;
    whorl_reversal reversal;
    double rotation;    /* the limit, as in whorl_probe_options */
    bool has_positions; /* the search is given its own, so the file's do not narrow it */
    bool auto_ppi;      /* go by the ridges even where they could be a child's */
    WHORL_SPARE;
} whorl_overrides;

/* It borrows from its input, and from the overrides' region and drawn markup. */
typedef struct whorl_probe_input {
    whorl_print print; /* with all its markup, at the resolution to use */
    whorl_print whole; /* the same with any automatic minutiae, which are no markup */
    whorl_resolution resolution;
    whorl_steering steering;
    whorl_input *markup; /* what the markup file held, for its notes; or NULL */
    whorl_input *input;
    size_t number;
    bool fixed_rotation; /* the examiner set the limit, so it holds against another mark too */
    WHORL_SPARE;
} whorl_probe_input;

/* Opens print `number`, counted from 0. A resolution that its ridges show to be wrong is replaced,
 * in the input too; docs/latents.md has the rule. Free `opened` after a failure as well. */
whorl_status whorl_probe_input_open(whorl_input *input, size_t number,
                                    const whorl_overrides *overrides, whorl_probe_input *opened,
                                    whorl_error *error);
void whorl_probe_input_free(whorl_probe_input *opened);

/* Extraction sees fainter ridges than opening does, so it can still change the resolution, and it
 * gives the steering its scales. Read both afterwards. */
whorl_status whorl_probe_input_extract(whorl_probe_input *opened,
                                       const whorl_extract_options *options,
                                       whorl_template **features, whorl_error *error);

/* The rest of that, for a caller who has had whorl_extract_print run elsewhere. `*features` and
 * `outcome` are what that gave, and may be replaced. Returns the outcome's status. */
whorl_status whorl_probe_input_review(whorl_probe_input *opened,
                                      const whorl_extract_options *options,
                                      whorl_template **features, whorl_error *outcome);

/* The steering for comparing one extracted print with another, which may be a mark too, or of
 * unsure scale. */
whorl_steering whorl_probe_input_against(const whorl_probe_input *first,
                                         const whorl_probe_input *second);

/* What the overrides ask for by themselves. */
whorl_steering whorl_overrides_steering(const whorl_overrides *overrides);

/* For two prints that did not match: says so if their ridges suggest different scales. */
whorl_note whorl_explain_no_match(const whorl_template *first, const whorl_template *second);

WHORL_END

#endif
