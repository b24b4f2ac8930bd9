#include "screen/kernel.h"

#include "base/cpu.h"
#include "template/angle.h"

_Static_assert(sizeof((wh_panel *)0)->weights >= UINT16_MAX + WH_LANES,
               "any offset in a sketch must be safe to read");

/* The keys of a lane's two partners. */
typedef struct partners {
    int best, second;
} partners;

static uint8_t likeness_of(const wh_panel *panel, int lane, const wh_window *window, int number)
{
    if (wh_angle_gap(panel->geometry.angles[lane], (uint8_t)window->places[number]) >
        panel->geometry.max_turn)
        return 0;
    if (panel->basis == WH_BY_SKETCHES)
        return wh_sketch_likeness(panel, lane, &window->sketches[number]);
    uint8_t likeness = panel->codes.offsets[lane];
    for (int cell = 0; cell < WH_CODE_CELLS; cell++)
        likeness += wh_cell_likeness(&panel->codes, lane, cell, window->codes[number].cells[cell]);
    return likeness;
}

static partners find_partners(const wh_panel *panel, int lane, const wh_window *window)
{
    int keys[2] = {0};
    for (int i = 0; i < window->count; i++)
        keys[i % 2] = wh_max(keys[i % 2], likeness_of(panel, lane, window, i) << WH_KEY_SHIFT | i);
    return (partners){wh_max(keys[0], keys[1]), wh_min(keys[0], keys[1])};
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

static int vote(const wh_panel *panel, const uint32_t *places, int anchor, int anchor_key, int lane,
                int key)
{
    const wh_panel_geometry *geometry = &panel->geometry;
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
    const int worth = wh_worth(panel->basis, key);
    return wh_max(worth - abs(along) - abs(across) - (turn >> WH_TURN_COST_SHIFT), 0);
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

static wh_anchor window_c(const wh_panel *panel, const wh_window *window)
{
    partners lanes[WH_LANES];
    for (int lane = 0; lane < WH_LANES; lane++)
        lanes[lane] = find_partners(panel, lane, window);

    wh_anchor best = {.votes = -1};
    uint32_t used = 0;
    for (int round = 0; round < wh_anchor_count(panel->basis); round++) {
        const int anchor = next_anchor(lanes, used);
        const int key = lanes[anchor].best;
        used |= 1U << anchor;
        int votes = 0;
        for (int lane = 0; lane < WH_LANES; lane++)
            votes += wh_max(vote(panel, window->places, anchor, key, lane, lanes[lane].best),
                            vote(panel, window->places, anchor, key, lane, lanes[lane].second));
        if (votes > best.votes)
            best = (wh_anchor){votes, (uint16_t)anchor, key % WH_WINDOW};
    }
    return best;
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

wh_anchor wh_screen_print(wh_screen_kernels kernels, const wh_panel *panel,
                          const wh_sketches *prints, size_t print)
{
    const size_t first = prints->first[print];
    const size_t end = prints->first[print + 1];
    wh_anchor best = {.votes = -1};
    for (size_t start = first;; start += WH_WINDOW_STEP) {
        const wh_window window = {prints->places + start, prints->sketches + start,
                                  prints->codes ? prints->codes + start : NULL,
                                  (int)wh_min_size(end - start, WH_WINDOW)};
        wh_anchor found = kernels.window(panel, &window);
        found.votes += panel->geometry.allowances[window.count];
        found.partner += (uint16_t)(start - first);
        best = found.votes > best.votes ? found : best;
        if (end - start <= WH_WINDOW)
            break;
    }
    best.votes = wh_min(best.votes, WH_MAX_PANEL_SCORE);
    return best;
}
