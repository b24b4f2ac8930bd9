/* Showing a probe in one channel of its colour image, or in the best mix of them. */
#ifndef WH_PROBE_CHANNELS_H
#define WH_PROBE_CHANNELS_H

#include "whorl/probe_input.h"

/* Whether a file that is opened with these may need its colour. */
bool wh_may_mix_channels(const whorl_overrides *given);

/* Sets `mixed` and `mix`, unless the probe's print is to stay grey. */
whorl_status wh_mix_channels(whorl_probe_input *probe, whorl_error *error);

/* Empty if it has stayed grey. */
whorl_note wh_channel_note(const whorl_probe_input *probe);

#endif
