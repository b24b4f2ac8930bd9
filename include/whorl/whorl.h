/* Whorl: fingerprint enhancement, extraction, comparison and search.
 *
 * These rules hold for every header:
 *  - A call that can fail returns a whorl_status and, if `error` is not NULL, explains there.
 *    It then leaves its output handles NULL. After a success `error` means nothing.
 *  - A handle returned through `**` belongs to the caller, who ends it with the matching
 *    `_free` or `_close`. So does what a call puts into a whorl_bytes, or into any other struct
 *    that has a `_free`. All of these accept NULL.
 *  - A returned `const *` is borrowed from its handle. Asking for an item past the last gives NULL.
 *  - Arguments are borrowed for the call alone, unless a comment says otherwise.
 *  - Options and progress may be NULL, and a zeroed field means its default. Any other pointer
 *    may be NULL only where a comment says so.
 *  - Within a major version, built programs keep working. Structs with WHORL_SPARE grow into it.
 *    Those that only the library makes, and lends one at a time, grow at their end. The rest are
 *    final. An enum may gain values.
 *  - The library never prints, never exits and has no mutable globals. A `const` handle may be
 *    used from many threads at once, and any other by one at a time, unless its comment says more.
 *  - Coordinates start at the top left, and angles grow counter-clockwise on screen. */
#ifndef WHORL_WHORL_H
#define WHORL_WHORL_H

#include "whorl/accounts.h"
#include "whorl/audit.h"
#include "whorl/cards.h"
#include "whorl/case_files.h"
#include "whorl/cases.h"
#include "whorl/channel.h"
#include "whorl/cluster.h"
#include "whorl/common.h"
#include "whorl/decisions.h"
#include "whorl/duplicates.h"
#include "whorl/enhance.h"
#include "whorl/eval.h"
#include "whorl/examination.h"
#include "whorl/expunge.h"
#include "whorl/extract.h"
#include "whorl/files.h"
#include "whorl/filter.h"
#include "whorl/formats.h"
#include "whorl/found_marks.h"
#include "whorl/gallery.h"
#include "whorl/gpus.h"
#include "whorl/image.h"
#include "whorl/index.h"
#include "whorl/ingest.h"
#include "whorl/intake.h"
#include "whorl/lbptop.h"
#include "whorl/links.h"
#include "whorl/liveness.h"
#include "whorl/losses.h"
#include "whorl/manifest.h"
#include "whorl/marks.h"
#include "whorl/match.h"
#include "whorl/note.h"
#include "whorl/picture.h"
#include "whorl/probe_input.h"
#include "whorl/raster.h"
#include "whorl/report.h"
#include "whorl/resident.h"
#include "whorl/resolution.h"
#include "whorl/roles.h"
#include "whorl/search.h"
#include "whorl/slap.h"
#include "whorl/steering.h"
#include "whorl/survey.h"
#include "whorl/synth.h"
#include "whorl/template.h"
#include "whorl/text.h"
#include "whorl/upkeep.h"
#include "whorl/video.h"

#endif
