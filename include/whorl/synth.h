/* Synthetic prints, for demonstrations, tests and benchmarks. */
#ifndef WHORL_SYNTH_H
#define WHORL_SYNTH_H

#include "whorl/common.h"
#include "whorl/gallery.h"
#include "whorl/image.h"
#include "whorl/template.h"

WHORL_BEGIN

/* The whole finger `finger` of the population `seed`, with exactly `minutiae`
 * minutiae. The result depends on the arguments alone. */
whorl_status whorl_synth_template(uint64_t seed, uint64_t finger, int minutiae,
                                  whorl_template **result, whorl_error *error);

/* What a mark of that finger might show: `kept` neighbouring minutiae, turned by any angle,
 * distorted and jittered, a few of them false. */
whorl_status whorl_synth_markup(uint64_t seed, uint64_t finger, int minutiae, int kept,
                                whorl_template **result, whorl_error *error);

/* Enrols `count` of those fingers as synth-SEED-NUMBER, going on from the last number that the
 * gallery has. `*added` is set after a failure too, and those stay. `threads` is 0 for all cores.
 */
whorl_status whorl_synth_gallery(whorl_gallery *gallery, uint64_t seed, uint64_t count,
                                 int minutiae, int threads, const whorl_progress *progress,
                                 uint64_t *added, whorl_error *error);

/* A finger grown as ridges, at WHORL_PPI. It is not the finger of whorl_synth_template, whose
 * minutiae are placed directly. Any number of threads may take pictures of it. */
typedef struct whorl_synth_finger whorl_synth_finger;

whorl_status whorl_synth_finger_create(uint64_t seed, uint64_t finger, whorl_synth_finger **result,
                                       whorl_error *error);
void whorl_synth_finger_free(whorl_synth_finger *finger);

typedef enum whorl_pattern {
    WHORL_PATTERN_ARCH,
    WHORL_PATTERN_TENTED_ARCH,
    WHORL_PATTERN_LEFT_LOOP,
    WHORL_PATTERN_RIGHT_LOOP,
    WHORL_PATTERN_WHORL,
} whorl_pattern;

/* The hardest of non-mates: all fingers of one seed and pattern have the same size, ridge flow and
 * period, and differ in their minutiae. */
whorl_status whorl_synth_look_alike_create(uint64_t seed, whorl_pattern pattern, uint64_t finger,
                                           whorl_synth_finger **result, whorl_error *error);

typedef enum whorl_synth_view {
    WHORL_SYNTH_MASTER,     /* clean and undistorted: dark, smooth ridges on pure white */
    WHORL_SYNTH_IMPRESSION, /* as a sensor sees it: moved, stretched, unevenly pressed, noisy */
    WHORL_SYNTH_MARK,       /* as left at a scene: partial, turned, faint, on clutter */
} whorl_synth_view;

/* Each `number` gives another impression or mark; there is only one master. */
whorl_status whorl_synth_image(const whorl_synth_finger *finger, whorl_synth_view view,
                               uint32_t number, whorl_image **image, whorl_error *error);

WHORL_END

#endif
