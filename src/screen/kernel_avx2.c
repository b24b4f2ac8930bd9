#include "screen/kernel_x86.h"

enum {
    HALVES = 2, /* a vector holds sixteen 16-bit lanes */
    HALF = WH_LANES / HALVES,
};

/* What the votes need of one partner for each of sixteen lanes. */
typedef struct partners {
    __m256i x, y, turn, worth;
} partners;

/* The two change places at every minutia, so one keeps the even and the other the odd. */
static inline void keep_greatest(__m256i key, __m256i kept[WH_RANKS])
{
    const __m256i greatest = _mm256_max_epu16(kept[0], key);
    kept[0] = kept[1];
    kept[1] = greatest;
}

static inline void put_better_first(__m256i kept[WH_RANKS])
{
    const __m256i better = _mm256_max_epu16(kept[0], kept[1]);
    kept[1] = _mm256_min_epu16(kept[0], kept[1]);
    kept[0] = better;
}

WH_ALWAYS_INLINE void find_partners(const wh_panel *panel, const wh_window *window,
                                    wh_screen_basis basis, bool limit_turn,
                                    __m256i keys[WH_RANKS][HALVES])
{
    __m256i number = _mm256_setzero_si256();
    __m256i low[WH_RANKS] = {number, number};
    __m256i high[WH_RANKS] = {number, number};
    for (int i = 0; i < window->count; i++) {
        const __m256i likeness = wh_likeness(panel, window, i, basis, limit_turn);
        keep_greatest(_mm256_unpacklo_epi8(number, likeness), low);
        keep_greatest(_mm256_unpackhi_epi8(number, likeness), high);
        number = _mm256_add_epi8(number, _mm256_set1_epi8(1));
    }
    put_better_first(low);
    put_better_first(high);
    /* Unpacking dealt the lanes out in eights. */
    for (int rank = 0; rank < WH_RANKS; rank++) {
        keys[rank][0] = _mm256_permute2x128_si256(low[rank], high[rank], 0x20);
        keys[rank][1] = _mm256_permute2x128_si256(low[rank], high[rank], 0x31);
    }
}

static inline __m256i place_field(__m256i first, __m256i second, int shift, int mask)
{
    const __m256i bits = _mm256_set1_epi32(mask);
    const __m256i packed =
        _mm256_packus_epi32(_mm256_and_si256(_mm256_srli_epi32(first, shift), bits),
                            _mm256_and_si256(_mm256_srli_epi32(second, shift), bits));
    return _mm256_permute4x64_epi64(packed, _MM_SHUFFLE(3, 1, 2, 0));
}

static inline __m256i worth_of(wh_screen_basis basis, __m256i keys)
{
    const __m256i above = _mm256_subs_epu16(_mm256_srli_epi16(keys, WH_KEY_SHIFT),
                                            _mm256_set1_epi16((short)wh_worth_floor(basis)));
    return _mm256_srli_epi16(
        _mm256_mullo_epi16(above, _mm256_set1_epi16((short)wh_worth_gain(basis))), WH_WORTH_SHIFT);
}

static inline partners locate(wh_screen_basis basis, const uint16_t *keys, const uint8_t *angles,
                              const uint32_t *places)
{
    uint32_t found[HALF];
    for (int lane = 0; lane < HALF; lane++)
        found[lane] = places[keys[lane] % WH_WINDOW];
    const __m256i first = wh_load_256(found);
    const __m256i second = wh_load_256(found + HALF / 2);
    const __m256i unit = _mm256_set1_epi16(WH_PLACE_UNIT);
    return (partners){
        .x = _mm256_mullo_epi16(place_field(first, second, WH_PLACE_X_SHIFT, WH_PLACE_MASK), unit),
        .y = _mm256_mullo_epi16(place_field(first, second, WH_PLACE_Y_SHIFT, WH_PLACE_MASK), unit),
        .turn = _mm256_sub_epi8(place_field(first, second, 0, UINT8_MAX),
                                _mm256_cvtepu8_epi16(_mm_loadu_si128((const __m128i *)angles))),
        .worth = worth_of(basis, wh_load_256(keys)),
    };
}

static inline __m256i dot(__m256i x, __m256i y, __m256i fraction_x, __m256i fraction_y)
{
    return _mm256_add_epi16(_mm256_mulhrs_epi16(x, fraction_x), _mm256_mulhrs_epi16(y, fraction_y));
}

static inline int count_votes(const wh_panel_geometry *geometry, int anchor, uint32_t origin,
                              const partners *lanes)
{
    const wh_origin from = wh_origin_of(geometry, anchor, origin);
    const __m256i cosine = _mm256_set1_epi16(from.cosine);
    const __m256i sine = _mm256_set1_epi16(from.sine);
    const wh_anchor_view *view = &geometry->views[anchor];

    __m256i sum = _mm256_setzero_si256();
    for (int first = 0; first < WH_LANES; first += HALF) {
        __m256i vote = _mm256_setzero_si256();
        for (int rank = 0; rank < WH_RANKS; rank++, lanes++) {
            const __m256i dx = _mm256_sub_epi16(lanes->x, _mm256_set1_epi16(from.x));
            const __m256i dy = _mm256_sub_epi16(lanes->y, _mm256_set1_epi16(from.y));
            const __m256i x =
                _mm256_sub_epi16(_mm256_mulhrs_epi16(dx, cosine), _mm256_mulhrs_epi16(dy, sine));
            const __m256i y = dot(dx, dy, sine, cosine);
            const __m256i along = _mm256_subs_epi16(
                dot(x, y, wh_load_256(view->along_x + first), wh_load_256(view->along_y + first)),
                wh_load_256(view->length + first));
            const __m256i across =
                dot(x, y, wh_load_256(view->across_x + first), wh_load_256(view->across_y + first));
            const __m256i turn =
                _mm256_abs_epi8(_mm256_sub_epi8(lanes->turn, _mm256_set1_epi16(from.turn)));
            __m256i left = _mm256_subs_epu16(lanes->worth, _mm256_abs_epi16(along));
            left = _mm256_subs_epu16(left, _mm256_abs_epi16(across));
            left = _mm256_subs_epu16(left, _mm256_srli_epi16(turn, WH_TURN_COST_SHIFT));
            vote = _mm256_max_epu16(vote, left);
        }
        sum = _mm256_add_epi16(sum, vote);
    }
    /* Two votes still fit a byte. */
    return wh_add_quarters(_mm256_sad_epu8(sum, _mm256_setzero_si256()));
}

wh_anchor wh_screen_window_avx2(const wh_panel *panel, const wh_window *window)
{
    union {
        __m256i vectors[WH_RANKS][HALVES];
        uint16_t lanes[WH_RANKS][WH_LANES];
    } keys;
    WH_FIND_PARTNERS(find_partners, panel, window, keys.vectors);

    partners lanes[HALVES * WH_RANKS];
    for (int first = 0, i = 0; first < WH_LANES; first += HALF)
        for (int rank = 0; rank < WH_RANKS; rank++)
            lanes[i++] = locate(panel->basis, keys.lanes[rank] + first,
                                panel->geometry.angles + first, window->places);

    wh_anchor_queue queue = wh_queue_anchors(keys.vectors[0][0], keys.vectors[0][1]);
    wh_anchor best = {.votes = -1};
    for (int round = 0; round < wh_anchor_count(panel->basis); round++) {
        const int anchor = wh_take_anchor(&queue);
        const int partner = keys.lanes[0][anchor] % WH_WINDOW;
        const int votes = count_votes(&panel->geometry, anchor, window->places[partner], lanes);
        best = wh_better_anchor(best, votes, anchor, partner);
    }
    return best;
}
