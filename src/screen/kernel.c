#include "screen/kernel.h"

#include "base/cpu.h"
#include "template/angle.h"

_Static_assert((size_t)WH_SKETCH_CELLS *WH_LANES + sizeof(wh_panel_geometry) <= 1 << 16,
               "a panel must fit the shared memory of older GPUs");

/* The two greatest keys of a lane. */
typedef struct partners {
    int best, second;
} partners;

static partners find_partners(const wh_panel *panel, int lane, const uint32_t *places,
                              const wh_sketch *sketches, int count)
{
    const uint8_t *weights = (const uint8_t *)panel->weights + lane;
    partners found = {0};
    for (int i = 0; i < count; i++) {
        uint8_t likeness = 0;
        if (wh_angle_gap(panel->geometry.angles[lane], (uint8_t)places[i]) <=
            panel->geometry.max_turn)
            for (int k = 0; k < WH_SKETCH_NEIGHBOURS; k++)
                likeness += weights[sketches[i].cells[k]];
        const int key = likeness << WH_KEY_SHIFT | i;
        found.second = wh_max(found.second, wh_min(found.best, key));
        found.best = wh_max(found.best, key);
    }
    return found;
}

static int times(int value, int fraction)
{
    return (value * fraction + (1 << (WH_FRACTION_BITS - 1))) >> WH_FRACTION_BITS;
}

static int offset(uint32_t from, uint32_t to, int shift)
{
    return ((int)(to >> shift & WH_PLACE_MASK) - (int)(from >> shift & WH_PLACE_MASK)) *
           WH_PLACE_UNIT;
}

static int vote(const wh_panel_geometry *geometry, const uint32_t *places, int anchor,
                int anchor_key, int lane, int key)
{
    const uint32_t origin = places[anchor_key % WH_WINDOW];
    const uint32_t place = places[key % WH_WINDOW];
    const int dx = offset(origin, place, WH_PLACE_X_SHIFT);
    const int dy = offset(origin, place, WH_PLACE_Y_SHIFT);
    const int cosine = geometry->cosines[(uint8_t)origin];
    const int sine = geometry->sines[(uint8_t)origin];
    const int x = times(dx, cosine) - times(dy, sine);
    const int y = times(dx, sine) + times(dy, cosine);

    const wh_anchor_view *view = &geometry->views[anchor];
    const int along =
        times(x, view->along_x[lane]) + times(y, view->along_y[lane]) - view->length[lane];
    const int across = times(x, view->across_x[lane]) + times(y, view->across_y[lane]);
    const int turn = wh_angle_gap((uint8_t)origin - geometry->angles[anchor],
                                  (uint8_t)place - geometry->angles[lane]);
    return wh_max((key >> (WH_KEY_SHIFT + WH_VOTE_SHIFT)) - abs(along) - abs(across) -
                      (turn >> WH_TURN_COST_SHIFT),
                  0);
}

/* The unused lane with the greatest likeness; of equals, the first. */
static int next_anchor(const partners *lanes, uint32_t used)
{
    int anchor = 0;
    int greatest = -1;
    for (int lane = 0; lane < WH_LANES; lane++) {
        if (!(used >> lane & 1) && lanes[lane].best >> WH_KEY_SHIFT > greatest) {
            greatest = lanes[lane].best >> WH_KEY_SHIFT;
            anchor = lane;
        }
    }
    return anchor;
}

static int window_c(const wh_panel *panel, const uint32_t *places, const wh_sketch *sketches,
                    int count)
{
    partners lanes[WH_LANES];
    for (int lane = 0; lane < WH_LANES; lane++)
        lanes[lane] = find_partners(panel, lane, places, sketches, count);

    int score = 0;
    uint32_t used = 0;
    for (int round = 0; round < WH_ANCHORS; round++) {
        const int anchor = next_anchor(lanes, used);
        const int key = lanes[anchor].best;
        used |= 1U << anchor;
        int votes = 0;
        for (int lane = 0; lane < WH_LANES; lane++)
            votes += wh_max(vote(&panel->geometry, places, anchor, key, lane, lanes[lane].best),
                            vote(&panel->geometry, places, anchor, key, lane, lanes[lane].second));
        score = wh_max(score, votes);
    }
    return score;
}

wh_screen_kernels wh_screen_kernels_for(unsigned cpu_features)
{
    wh_screen_kernels kernels = {window_c};
#if WH_X86
    if (cpu_features & WH_CPU_AVX2)
        kernels.window = wh_screen_window_avx2;
    if (cpu_features & WH_CPU_AVX512)
        kernels.window = wh_screen_window_avx512;
#elif WH_ARM
    if (cpu_features & WH_CPU_NEON)
        kernels.window = wh_screen_window_neon;
#endif
    (void)cpu_features;
    return kernels;
}

void wh_screen_prints(wh_screen_kernels kernels, const wh_panel *panel, const wh_sketches *prints,
                      uint16_t *scores)
{
    for (size_t print = 0; print < prints->print_count; print++) {
        const size_t end = prints->first[print + 1];
        int score = 0;
        for (size_t start = prints->first[print];; start += WH_WINDOW_STEP) {
            const int count = (int)wh_min_size(end - start, WH_WINDOW);
            const int votes =
                kernels.window(panel, prints->places + start, prints->sketches + start, count);
            score = wh_max(score, votes + panel->geometry.allowances[count]);
            if (end - start <= WH_WINDOW)
                break;
        }
        scores[print] += wh_min(score, WH_MAX_PANEL_SCORE);
    }
}
