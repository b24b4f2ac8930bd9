/* A vector holds every lane at 16 bits, and a window's places are looked up within registers. */
#include "screen/kernel_x86.h"

enum {
    PLACES = 16, /* to a vector */
};

/* What the votes need of one partner for each lane. */
typedef struct partners {
    __m512i x, y, turn, worth;
} partners;

static inline __m512i load(const void *address)
{
    return _mm512_loadu_si512(address);
}

WH_ALWAYS_INLINE void find_partners(const wh_panel *panel, const wh_window *window,
                                    wh_screen_basis basis, bool limit_turn, __m512i keys[WH_RANKS])
{
    __m512i number = _mm512_setzero_si512();
    __m512i alike = number; /* in parity, to the next minutia */
    __m512i unlike = number;
    for (int i = 0; i < window->count; i++) {
        const __m256i likeness = wh_likeness(panel, window, i, basis, limit_turn);
        const __m512i key = _mm512_or_si512(
            _mm512_slli_epi16(_mm512_cvtepu8_epi16(likeness), WH_KEY_SHIFT), number);
        const __m512i greatest = _mm512_max_epu16(alike, key);
        alike = unlike;
        unlike = greatest;
        number = _mm512_add_epi16(number, _mm512_set1_epi16(1));
    }
    keys[0] = _mm512_max_epu16(alike, unlike);
    keys[1] = _mm512_min_epu16(alike, unlike);
}

/* Nothing past the last place is read. */
static inline __m512i load_places(const uint32_t *places, int first, int count)
{
    const int present = wh_clamp(count - first, 0, PLACES);
    return _mm512_maskz_loadu_epi32((__mmask16)((1U << present) - 1),
                                    places + wh_min(first, count));
}

static inline __m512i worth_of(wh_screen_basis basis, __m512i keys)
{
    const __m512i above = _mm512_subs_epu16(_mm512_srli_epi16(keys, WH_KEY_SHIFT),
                                            _mm512_set1_epi16((short)wh_worth_floor(basis)));
    return _mm512_srli_epi16(
        _mm512_mullo_epi16(above, _mm512_set1_epi16((short)wh_worth_gain(basis))), WH_WORTH_SHIFT);
}

static inline void locate(const wh_panel *panel, const uint32_t *places, int count,
                          const __m512i keys[WH_RANKS], partners lanes[WH_RANKS])
{
    /* The lower and upper half of each partner's place. */
    __m512i low[WH_RANKS] = {_mm512_setzero_si512(), _mm512_setzero_si512()};
    __m512i high[WH_RANKS] = {low[0], low[0]};
    for (int first = 0; first < count; first += 2 * PLACES) {
        const __m512i some = load_places(places, first, count);
        const __m512i more = load_places(places, first + PLACES, count);
        for (int rank = 0; rank < WH_RANKS; rank++) {
            const __m512i number = _mm512_and_si512(keys[rank], _mm512_set1_epi16(WH_WINDOW - 1));
            const __mmask32 reached =
                _mm512_cmpge_epu16_mask(number, _mm512_set1_epi16((short)first));
            const __m512i half = _mm512_add_epi16(number, number);
            const __m512i next = _mm512_add_epi16(half, _mm512_set1_epi16(1));
            low[rank] = _mm512_mask_mov_epi16(low[rank], reached,
                                              _mm512_permutex2var_epi16(some, half, more));
            high[rank] = _mm512_mask_mov_epi16(high[rank], reached,
                                               _mm512_permutex2var_epi16(some, next, more));
        }
    }
    const __m512i unit = _mm512_set1_epi16(WH_PLACE_UNIT);
    const __m512i angles = _mm512_cvtepu8_epi16(wh_load_256(panel->geometry.angles));
    for (int rank = 0; rank < WH_RANKS; rank++) {
        const __m512i y = _mm512_or_si512(_mm512_srli_epi16(low[rank], WH_PLACE_Y_SHIFT),
                                          _mm512_slli_epi16(high[rank], 16 - WH_PLACE_Y_SHIFT));
        lanes[rank] = (partners){
            .x = _mm512_mullo_epi16(_mm512_srli_epi16(high[rank], WH_PLACE_X_SHIFT - 16), unit),
            .y = _mm512_mullo_epi16(_mm512_and_si512(y, _mm512_set1_epi16(WH_PLACE_MASK)), unit),
            .turn =
                _mm512_sub_epi8(_mm512_and_si512(low[rank], _mm512_set1_epi16(UINT8_MAX)), angles),
            .worth = worth_of(panel->basis, keys[rank]),
        };
    }
}

static inline __m512i dot(__m512i x, __m512i y, __m512i fraction_x, __m512i fraction_y)
{
    return _mm512_add_epi16(_mm512_mulhrs_epi16(x, fraction_x), _mm512_mulhrs_epi16(y, fraction_y));
}

static inline int add_bytes(__m512i bytes)
{
    const __m512i sums = _mm512_sad_epu8(bytes, _mm512_setzero_si512());
    return wh_add_quarters(
        _mm256_add_epi64(_mm512_castsi512_si256(sums), _mm512_extracti64x4_epi64(sums, 1)));
}

static inline int count_votes(const wh_panel_geometry *geometry, int anchor, uint32_t origin,
                              const partners lanes[WH_RANKS])
{
    const wh_origin from = wh_origin_of(geometry, anchor, origin);
    const __m512i cosine = _mm512_set1_epi16(from.cosine);
    const __m512i sine = _mm512_set1_epi16(from.sine);
    const wh_anchor_view *view = &geometry->views[anchor];
    __m512i vote = _mm512_setzero_si512();
    for (const partners *voter = lanes; voter < lanes + WH_RANKS; voter++) {
        const __m512i dx = _mm512_sub_epi16(voter->x, _mm512_set1_epi16(from.x));
        const __m512i dy = _mm512_sub_epi16(voter->y, _mm512_set1_epi16(from.y));
        const __m512i x =
            _mm512_sub_epi16(_mm512_mulhrs_epi16(dx, cosine), _mm512_mulhrs_epi16(dy, sine));
        const __m512i y = dot(dx, dy, sine, cosine);
        const __m512i along = _mm512_subs_epi16(dot(x, y, load(view->along_x), load(view->along_y)),
                                                load(view->length));
        const __m512i across = dot(x, y, load(view->across_x), load(view->across_y));
        const __m512i turn =
            _mm512_abs_epi8(_mm512_sub_epi8(voter->turn, _mm512_set1_epi16(from.turn)));
        __m512i left = _mm512_subs_epu16(voter->worth, _mm512_abs_epi16(along));
        left = _mm512_subs_epu16(left, _mm512_abs_epi16(across));
        left = _mm512_subs_epu16(left, _mm512_srli_epi16(turn, WH_TURN_COST_SHIFT));
        vote = _mm512_max_epu16(vote, left);
    }
    return add_bytes(vote);
}

wh_anchor wh_screen_window_avx512(const wh_panel *panel, const wh_window *window)
{
    __m512i keys[WH_RANKS];
    WH_FIND_PARTNERS(find_partners, panel, window, keys);
    partners lanes[WH_RANKS];
    locate(panel, window->places, window->count, keys, lanes);

    uint16_t better_keys[WH_LANES];
    _mm512_storeu_si512(better_keys, keys[0]);
    wh_anchor_queue queue =
        wh_queue_anchors(_mm512_castsi512_si256(keys[0]), _mm512_extracti64x4_epi64(keys[0], 1));
    wh_anchor best = {.votes = -1};
    for (int round = 0; round < wh_anchor_count(panel->basis); round++) {
        const int anchor = wh_take_anchor(&queue);
        const int partner = better_keys[anchor] % WH_WINDOW;
        const int votes = count_votes(&panel->geometry, anchor, window->places[partner], lanes);
        best = wh_better_anchor(best, votes, anchor, partner);
    }
    return best;
}
