#include <immintrin.h>

#include "base/numeric.h"
#include "search/screen.h"

enum {
    HALVES = 2, /* a vector holds sixteen 16-bit lanes */
    HALF = WH_LANES / HALVES,
    RANKS = 2, /* each lane's best partner, and its second */
};

/* What the votes need of one partner for each of sixteen lanes. */
typedef struct partners {
    __m256i x, y, turn, worth;
} partners;

static inline __m256i load(const void *address)
{
    return _mm256_loadu_si256(address);
}

static inline void keep_greatest(__m256i key, __m256i *best, __m256i *second)
{
    *second = _mm256_max_epu16(*second, _mm256_min_epu16(*best, key));
    *best = _mm256_max_epu16(*best, key);
}

static inline void find_partners(const wh_panel *panel, const uint32_t *places,
                                 const wh_sketch *sketches, int count, bool limit_turn,
                                 __m256i keys[RANKS][HALVES])
{
    const uint8_t *weights = (const uint8_t *)panel->weights;
    const __m256i angles = load(panel->geometry.angles);
    const __m256i max_turn = _mm256_set1_epi8((char)panel->geometry.max_turn);
    __m256i number = _mm256_setzero_si256();
    __m256i low[RANKS] = {number, number};
    __m256i high[RANKS] = {number, number};
    for (int i = 0; i < count; i++) {
        __m256i likeness = load(weights + sketches[i].cells[0]);
        for (int k = 1; k < WH_SKETCH_NEIGHBOURS; k++)
            likeness = _mm256_add_epi8(likeness, load(weights + sketches[i].cells[k]));
        if (limit_turn) {
            const __m256i gap =
                _mm256_abs_epi8(_mm256_sub_epi8(_mm256_set1_epi8((char)places[i]), angles));
            likeness =
                _mm256_and_si256(likeness, _mm256_cmpeq_epi8(_mm256_min_epu8(gap, max_turn), gap));
        }
        keep_greatest(_mm256_unpacklo_epi8(number, likeness), &low[0], &low[1]);
        keep_greatest(_mm256_unpackhi_epi8(number, likeness), &high[0], &high[1]);
        number = _mm256_add_epi8(number, _mm256_set1_epi8(1));
    }
    /* Unpacking dealt the lanes out in eights. */
    for (int rank = 0; rank < RANKS; rank++) {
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

static inline partners locate(const uint16_t *keys, const uint8_t *angles, const uint32_t *places)
{
    uint32_t found[HALF];
    for (int lane = 0; lane < HALF; lane++)
        found[lane] = places[keys[lane] % WH_WINDOW];
    const __m256i first = load(found);
    const __m256i second = load(found + HALF / 2);
    const __m256i unit = _mm256_set1_epi16(WH_PLACE_UNIT);
    return (partners){
        .x = _mm256_mullo_epi16(place_field(first, second, WH_PLACE_X_SHIFT, WH_PLACE_MASK), unit),
        .y = _mm256_mullo_epi16(place_field(first, second, WH_PLACE_Y_SHIFT, WH_PLACE_MASK), unit),
        .turn = _mm256_sub_epi8(place_field(first, second, 0, UINT8_MAX),
                                _mm256_cvtepu8_epi16(_mm_loadu_si128((const __m128i *)angles))),
        .worth = _mm256_srli_epi16(load(keys), WH_KEY_SHIFT + WH_VOTE_SHIFT),
    };
}

static inline __m256i dot(__m256i x, __m256i y, __m256i fraction_x, __m256i fraction_y)
{
    return _mm256_add_epi16(_mm256_mulhrs_epi16(x, fraction_x), _mm256_mulhrs_epi16(y, fraction_y));
}

static inline int count_votes(const wh_panel_geometry *geometry, int anchor, uint32_t origin,
                              const partners *lanes)
{
    const __m256i origin_x =
        _mm256_set1_epi16((short)((origin >> WH_PLACE_X_SHIFT) * WH_PLACE_UNIT));
    const __m256i origin_y =
        _mm256_set1_epi16((short)((origin >> WH_PLACE_Y_SHIFT & WH_PLACE_MASK) * WH_PLACE_UNIT));
    const __m256i origin_turn = _mm256_set1_epi16((uint8_t)(origin - geometry->angles[anchor]));
    const __m256i cosine = _mm256_set1_epi16(geometry->cosines[(uint8_t)origin]);
    const __m256i sine = _mm256_set1_epi16(geometry->sines[(uint8_t)origin]);
    const wh_anchor_view *view = &geometry->views[anchor];

    __m256i sum = _mm256_setzero_si256();
    for (int first = 0; first < WH_LANES; first += HALF) {
        __m256i vote = _mm256_setzero_si256();
        for (int rank = 0; rank < RANKS; rank++, lanes++) {
            const __m256i dx = _mm256_sub_epi16(lanes->x, origin_x);
            const __m256i dy = _mm256_sub_epi16(lanes->y, origin_y);
            const __m256i x =
                _mm256_sub_epi16(_mm256_mulhrs_epi16(dx, cosine), _mm256_mulhrs_epi16(dy, sine));
            const __m256i y = dot(dx, dy, sine, cosine);
            const __m256i along = _mm256_subs_epi16(
                dot(x, y, load(view->along_x + first), load(view->along_y + first)),
                load(view->length + first));
            const __m256i across =
                dot(x, y, load(view->across_x + first), load(view->across_y + first));
            const __m256i turn = _mm256_abs_epi8(_mm256_sub_epi8(lanes->turn, origin_turn));
            __m256i left = _mm256_subs_epu16(lanes->worth, _mm256_abs_epi16(along));
            left = _mm256_subs_epu16(left, _mm256_abs_epi16(across));
            left = _mm256_subs_epu16(left, _mm256_srli_epi16(turn, WH_TURN_COST_SHIFT));
            vote = _mm256_max_epu16(vote, left);
        }
        sum = _mm256_add_epi16(sum, vote);
    }
    /* Two votes still fit a byte. */
    const __m256i sums = _mm256_sad_epu8(sum, _mm256_setzero_si256());
    const __m128i halves =
        _mm_add_epi64(_mm256_castsi256_si128(sums), _mm256_extracti128_si256(sums, 1));
    return _mm_cvtsi128_si32(_mm_add_epi64(halves, _mm_srli_si128(halves, 8)));
}

/* Orders lanes so that the least is the best anchor: unlikeness above the lane's number. */
static inline __m256i anchor_order(__m256i keys, int first_lane)
{
    const __m256i lanes =
        _mm256_add_epi16(_mm256_set1_epi16((short)first_lane),
                         _mm256_setr_epi16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
    return _mm256_or_si256(_mm256_andnot_si256(keys, _mm256_set1_epi16(-WH_WINDOW)), lanes);
}

static inline int take_anchor(__m256i order[HALVES])
{
    const __m256i both = _mm256_min_epu16(order[0], order[1]);
    const __m128i least = _mm_minpos_epu16(
        _mm_min_epu16(_mm256_castsi256_si128(both), _mm256_extracti128_si256(both, 1)));
    for (int half = 0; half < HALVES; half++)
        order[half] = _mm256_or_si256(
            order[half], _mm256_cmpeq_epi16(order[half], _mm256_broadcastw_epi16(least)));
    return _mm_cvtsi128_si32(least) % WH_LANES;
}

int wh_screen_window_avx2(const wh_panel *panel, const uint32_t *places, const wh_sketch *sketches,
                          int count)
{
    union {
        __m256i vectors[RANKS][HALVES];
        uint16_t lanes[RANKS][WH_LANES];
    } keys;
    if (panel->geometry.max_turn > INT8_MAX)
        find_partners(panel, places, sketches, count, false, keys.vectors);
    else
        find_partners(panel, places, sketches, count, true, keys.vectors);

    partners lanes[HALVES * RANKS];
    for (int first = 0, i = 0; first < WH_LANES; first += HALF)
        for (int rank = 0; rank < RANKS; rank++)
            lanes[i++] = locate(keys.lanes[rank] + first, panel->geometry.angles + first, places);

    __m256i order[HALVES] = {anchor_order(keys.vectors[0][0], 0),
                             anchor_order(keys.vectors[0][1], HALF)};
    int score = 0;
    for (int round = 0; round < WH_ANCHORS; round++) {
        const int anchor = take_anchor(order);
        const uint32_t origin = places[keys.lanes[0][anchor] % WH_WINDOW];
        score = wh_max(score, count_votes(&panel->geometry, anchor, origin, lanes));
    }
    return score;
}
