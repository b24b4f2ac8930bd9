/* Making the grey image that is searched: the examiner's adjustments, then the mix of channels. */
#ifndef WH_PROBE_PROCESSING_H
#define WH_PROBE_PROCESSING_H

#include "whorl/probe_input.h"

/* Whether the file's own colour and depth may be needed. */
bool wh_needs_originals(const whorl_input *input, const whorl_overrides *given);

/* Sets `mixed`, `mix` and `crop`, unless plain grey is to be used. The print has its region and
 * tone. */
whorl_status wh_process_image(whorl_probe_input *probe, whorl_error *error);

/* Empty for plain grey. */
whorl_note wh_channel_note(const whorl_probe_input *probe);

#endif
