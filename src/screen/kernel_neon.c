#include <arm_neon.h>

#include "base/numeric.h"
#include "screen/kernel_origin.h"

enum {
    WIDTH = 8, /* a vector holds eight 16-bit lanes */
    QUARTERS = WH_LANES / WIDTH,
};

/* What the votes need of one partner for each of eight lanes. */
typedef struct partners {
    int16x8_t x, y;
    uint8x8_t turn;
    uint16x8_t worth;
} partners;

/* The lanes, ordered so that the least is the best anchor: unlikeness above the lane's number. */
typedef struct anchor_queue {
    uint16x8_t quarters[QUARTERS];
} anchor_queue;

static inline uint8x16_t within_turn(uint8x16_t angles, uint32_t place, int max_turn)
{
    const int8x16_t turn = vreinterpretq_s8_u8(vsubq_u8(vdupq_n_u8((uint8_t)place), angles));
    return vcleq_u8(vreinterpretq_u8_s8(vabsq_s8(turn)), vdupq_n_u8((uint8_t)max_turn));
}

/* How well one minutia of a window suits each lane, as bytes. */
WH_ALWAYS_INLINE uint8x16x2_t likeness_of(const wh_panel *panel, const wh_window *window,
                                          int number, wh_screen_basis basis, bool limit_turn)
{
    const uint8_t *weights = (const uint8_t *)panel->weights;
    uint8x16x2_t likeness = {0};
    for (int k = 0; k < (basis == WH_BY_CODES ? WH_CODE_CELLS : WH_SKETCH_NEIGHBOURS); k++) {
        const uint8x16x2_t row =
            vld1q_u8_x2(basis == WH_BY_CODES ? wh_code_row(panel, &window->codes[number], k)
                                             : weights + window->sketches[number].cells[k]);
        for (int half = 0; half < 2; half++)
            likeness.val[half] = vaddq_u8(likeness.val[half], row.val[half]);
    }
    if (!limit_turn)
        return likeness;
    const uint32_t place = window->places[number];
    const uint8x16x2_t angles = vld1q_u8_x2(panel->geometry.angles);
    for (int half = 0; half < 2; half++)
        likeness.val[half] = vandq_u8(
            likeness.val[half], within_turn(angles.val[half], place, panel->geometry.max_turn));
    return likeness;
}

/* The two change places at every minutia, so one keeps the even and the other the odd. */
static inline void keep_greatest(uint8x16_t key_bytes, uint16x8_t kept[WH_RANKS])
{
    const uint16x8_t greatest = vmaxq_u16(kept[0], vreinterpretq_u16_u8(key_bytes));
    kept[0] = kept[1];
    kept[1] = greatest;
}

WH_ALWAYS_INLINE void find_partners(const wh_panel *panel, const wh_window *window,
                                    wh_screen_basis basis, bool limit_turn,
                                    uint16_t keys[WH_RANKS][WH_LANES])
{
    uint16x8_t kept[QUARTERS][WH_RANKS] = {0};
    for (int i = 0; i < window->count; i++) {
        const uint8x16x2_t likeness = likeness_of(panel, window, i, basis, limit_turn);
        const uint8x16_t number = vdupq_n_u8((uint8_t)i);
        for (int half = 0; half < 2; half++) {
            keep_greatest(vzip1q_u8(number, likeness.val[half]), kept[2 * half]);
            keep_greatest(vzip2q_u8(number, likeness.val[half]), kept[2 * half + 1]);
        }
    }
    for (int quarter = 0; quarter < QUARTERS; quarter++) {
        vst1q_u16(keys[0] + quarter * WIDTH, vmaxq_u16(kept[quarter][0], kept[quarter][1]));
        vst1q_u16(keys[1] + quarter * WIDTH, vminq_u16(kept[quarter][0], kept[quarter][1]));
    }
}

/* The low sixteen bits of each place, once shifted down. */
static inline uint16x8_t place_field(uint32x4x2_t places, int shift)
{
    const int32x4_t down = vdupq_n_s32(-shift);
    return vmovn_high_u32(vmovn_u32(vshlq_u32(places.val[0], down)),
                          vshlq_u32(places.val[1], down));
}

static inline int16x8_t coordinate(uint32x4x2_t places, int shift)
{
    const uint16x8_t pixels = vandq_u16(place_field(places, shift), vdupq_n_u16(WH_PLACE_MASK));
    return vmulq_n_s16(vreinterpretq_s16_u16(pixels), WH_PLACE_UNIT);
}

static inline uint16x8_t worth_of(wh_screen_basis basis, uint16x8_t keys)
{
    const uint16x8_t above =
        vqsubq_u16(vshrq_n_u16(keys, WH_KEY_SHIFT), vdupq_n_u16((uint16_t)wh_worth_floor(basis)));
    return vshrq_n_u16(vmulq_n_u16(above, (uint16_t)wh_worth_gain(basis)), WH_WORTH_SHIFT);
}

static inline partners locate(wh_screen_basis basis, const uint16_t *keys, const uint8_t *angles,
                              const uint32_t *places)
{
    uint32_t gathered[WIDTH];
    for (int lane = 0; lane < WIDTH; lane++)
        gathered[lane] = places[keys[lane] % WH_WINDOW];
    const uint32x4x2_t found = vld1q_u32_x2(gathered);
    return (partners){
        .x = coordinate(found, WH_PLACE_X_SHIFT),
        .y = coordinate(found, WH_PLACE_Y_SHIFT),
        .turn = vsub_u8(vmovn_u16(place_field(found, 0)), vld1_u8(angles)),
        .worth = worth_of(basis, vld1q_u16(keys)),
    };
}

static inline anchor_queue queue_anchors(const uint16_t *keys)
{
    anchor_queue queue;
    uint16x8_t lanes = {0, 1, 2, 3, 4, 5, 6, 7};
    for (int quarter = 0; quarter < QUARTERS; quarter++) {
        const uint16x8_t unlikeness = vmvnq_u16(vld1q_u16(keys + quarter * WIDTH));
        queue.quarters[quarter] = vbslq_u16(vdupq_n_u16(WH_WINDOW - 1), lanes, unlikeness);
        lanes = vaddq_u16(lanes, vdupq_n_u16(WIDTH));
    }
    return queue;
}

static inline int take_anchor(anchor_queue *queue)
{
    uint16x8_t *left = queue->quarters;
    const uint16_t least =
        vminvq_u16(vminq_u16(vminq_u16(left[0], left[1]), vminq_u16(left[2], left[3])));
    for (int quarter = 0; quarter < QUARTERS; quarter++)
        left[quarter] = vorrq_u16(left[quarter], vceqq_u16(left[quarter], vdupq_n_u16(least)));
    return least % WH_LANES;
}

/* Each product is rounded by itself, as kernel.c rounds it. */
static inline int16x8_t dot(int16x8_t x, int16x8_t y, int16x8_t fraction_x, int16x8_t fraction_y)
{
    return vaddq_s16(vqrdmulhq_s16(x, fraction_x), vqrdmulhq_s16(y, fraction_y));
}

static inline uint16x8_t less_error(uint16x8_t worth, int16x8_t error)
{
    return vqsubq_u16(worth, vreinterpretq_u16_s16(vabsq_s16(error)));
}

/* Of eight lanes, from `first` on. */
static inline uint16x8_t vote(const wh_anchor_view *view, wh_origin from, int first,
                              const partners *lanes)
{
    const int16x8_t cosine = vdupq_n_s16(from.cosine);
    const int16x8_t sine = vdupq_n_s16(from.sine);
    const int16x8_t dx = vsubq_s16(lanes->x, vdupq_n_s16(from.x));
    const int16x8_t dy = vsubq_s16(lanes->y, vdupq_n_s16(from.y));
    const int16x8_t x = vsubq_s16(vqrdmulhq_s16(dx, cosine), vqrdmulhq_s16(dy, sine));
    const int16x8_t y = dot(dx, dy, sine, cosine);
    const int16x8_t along =
        vqsubq_s16(dot(x, y, vld1q_s16(view->along_x + first), vld1q_s16(view->along_y + first)),
                   vld1q_s16(view->length + first));
    const int16x8_t across =
        dot(x, y, vld1q_s16(view->across_x + first), vld1q_s16(view->across_y + first));
    const int8x8_t turn = vreinterpret_s8_u8(vsub_u8(lanes->turn, vdup_n_u8((uint8_t)from.turn)));
    const uint8x8_t turn_cost = vshr_n_u8(vreinterpret_u8_s8(vabs_s8(turn)), WH_TURN_COST_SHIFT);
    return vqsubq_u16(less_error(less_error(lanes->worth, along), across), vmovl_u8(turn_cost));
}

static inline int count_votes(const wh_panel_geometry *geometry, int anchor, uint32_t origin,
                              const partners *lanes)
{
    const wh_origin from = wh_origin_of(geometry, anchor, origin);
    const wh_anchor_view *view = &geometry->views[anchor];
    uint16x8_t sum = vdupq_n_u16(0);
    for (int first = 0; first < WH_LANES; first += WIDTH, lanes += WH_RANKS)
        sum = vaddq_u16(
            sum, vmaxq_u16(vote(view, from, first, &lanes[0]), vote(view, from, first, &lanes[1])));
    return vaddvq_u16(sum);
}

wh_anchor wh_screen_window_neon(const wh_panel *panel, const wh_window *window)
{
    uint16_t keys[WH_RANKS][WH_LANES];
    WH_FIND_PARTNERS(find_partners, panel, window, keys);

    partners lanes[QUARTERS * WH_RANKS];
    for (int i = 0; i < QUARTERS * WH_RANKS; i++) {
        const int first = i / WH_RANKS * WIDTH;
        lanes[i] = locate(panel->basis, keys[i % WH_RANKS] + first, panel->geometry.angles + first,
                          window->places);
    }

    anchor_queue queue = queue_anchors(keys[0]);
    wh_anchor best = {.votes = -1};
    for (int round = 0; round < wh_anchor_count(panel->basis); round++) {
        const int anchor = take_anchor(&queue);
        const int partner = keys[0][anchor] % WH_WINDOW;
        const int votes = count_votes(&panel->geometry, anchor, window->places[partner], lanes);
        best = wh_better_anchor(best, votes, anchor, partner);
    }
    return best;
}
