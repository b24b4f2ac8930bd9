#include "synth/warp.h"

/* In pixels: skin stretches over many ridges at once. */
static const float SHORTEST_WAVE = 350;
static const float LONGEST_WAVE = 800;

static wh_xy random_vector(wh_random *random, float length)
{
    const float direction = wh_random_between(random, -WH_PI, WH_PI);
    return (wh_xy){length * cosf(direction), length * sinf(direction)};
}

wh_warp wh_warp_random(wh_random *random, wh_xy from, wh_xy to, float max_turn, float stretch)
{
    const float turn = wh_random_between(random, -max_turn, max_turn);
    wh_warp warp = {.from = from, .to = to, .turn = {cosf(turn), sinf(turn)}};
    for (int i = 0; i < WH_WARP_WAVES; i++) {
        const float wavelength = wh_random_between(random, SHORTEST_WAVE, LONGEST_WAVE);
        warp.waves[i].frequency = random_vector(random, 2 * WH_PI / wavelength);
        warp.waves[i].push = random_vector(random, stretch * wh_random_between(random, 0.4f, 1));
        warp.waves[i].phase = wh_random_between(random, -WH_PI, WH_PI);
    }
    return warp;
}

wh_xy wh_warp_point(const wh_warp *warp, wh_xy point)
{
    const wh_xy offset = {point.x - warp->from.x, point.y - warp->from.y};
    wh_xy moved = offset;
    for (int i = 0; i < WH_WARP_WAVES; i++) {
        const struct wh_warp_wave *wave = &warp->waves[i];
        const float swell =
            sinf(wave->frequency.x * offset.x + wave->frequency.y * offset.y + wave->phase);
        moved.x += swell * wave->push.x;
        moved.y += swell * wave->push.y;
    }
    return (wh_xy){warp->to.x + warp->turn.x * moved.x - warp->turn.y * moved.y,
                   warp->to.y + warp->turn.y * moved.x + warp->turn.x * moved.y};
}
