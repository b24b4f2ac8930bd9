/* What adaptive.c shares with its twin on the card. */
#ifndef WH_ENHANCE_ADAPTIVE_DUAL_H
#define WH_ENHANCE_ADAPTIVE_DUAL_H

static const float FAINT_RESPONSE = 0.1f;

/* In a mark, a longer global period is more likely the clutter's than the skin's. */
static const float MAX_LATENT_PERIOD = 10;

#endif
