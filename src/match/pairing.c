#include "match/pairing.h"

#include "gpu/warp.h"
#include "match/keys.h"

/* How two sightings of one minutia differ. */
static const float POSITION_VARIANCE = 10;             /* square pixels */
static const float DIRECTION_SPREAD = WH_TURN / 48.0f; /* of a heavy-tailed law */
static const int MAX_PAIR_TURN = WH_TURN / 8;

/* The log odds of a pair that fits perfectly where the spline is sure, and what adds to them. */
static const float PERFECT_FIT = 3.6f;
static const float PER_SIMILARITY = 4;
static const float PER_ISOLATION = 0.4f;
static const float PER_CONFIDENCE = 1;
static const float OTHER_TYPE = -0.4f;

/* A seed's first pairs meet a spline that is still unsure, so they can only earn little. */
static const float MIN_SEED_ODDS = -1;

static const float SEARCH_DEVIATIONS = 3;
static const float MAX_SEARCH_RADIUS = 48;

enum {
    RIGID_PAIRS = 12, /* the trusted head of a seed, which sets the first alignment */
    ROUNDS = 2,
};

WH_DEVICE_FN void wh_pairing_lay_out(wh_pairing *pairing, const whorl_probe *probe,
                                     const wh_descriptors *print, wh_bump *bump)
{
    pairing->probe = probe;
    pairing->print = *print;
    pairing->probe_partner = WH_BUMP_ALLOC(bump, int, probe->descriptors.count);
    pairing->print_partner = WH_BUMP_ALLOC(bump, int, print->count);
    pairing->options = WH_BUMP_ALLOC(bump, wh_options, probe->descriptors.count);
    pairing->seed_similarities = WH_BUMP_ALLOC(bump, float, WH_MAX_LOCAL_PAIRS);
    wh_spline_lay_out(&pairing->spline, &probe->points, bump);
}

WH_DEVICE_FN uint8_t wh_pairing_direction(const wh_pairing *pairing, int number)
{
    const wh_point tail = wh_spline_at(&pairing->spline, number);
    const wh_point tip = wh_spline_at(&pairing->spline, pairing->probe->descriptors.count + number);
    return wh_angle_of(tip.x - tail.x, tip.y - tail.y);
}

/* Least squares over positions and directions, so that a single pair is enough. */
WH_LOCAL wh_rigid fit_rigid(const wh_pairing *pairing, const whorl_pair *pairs, int count)
{
    const wh_minutia *probe = pairing->probe->descriptors.minutiae;
    const wh_minutia *print = pairing->print.minutiae;
    wh_point from = {0, 0};
    wh_point to = {0, 0};
    const float share = 1 / (float)count;
    for (int i = 0; i < count; i++) {
        from.x += (float)probe[pairs[i].probe].x * share;
        from.y += (float)probe[pairs[i].probe].y * share;
        to.x += (float)print[pairs[i].print].x * share;
        to.y += (float)print[pairs[i].print].y * share;
    }
    const float lever = POSITION_VARIANCE / wh_square(DIRECTION_SPREAD * wh_angle_radians(1));
    float cosine = 0;
    float sine = 0;
    for (int i = 0; i < count; i++) {
        const wh_minutia *a = &probe[pairs[i].probe];
        const wh_minutia *b = &print[pairs[i].print];
        const wh_point u = {(float)a->x - from.x, (float)a->y - from.y};
        const wh_point v = {(float)b->x - to.x, (float)b->y - to.y};
        const int turn = b->angle - a->angle;
        cosine += u.x * v.x + u.y * v.y + lever * wh_angle_cos(turn);
        sine += u.y * v.x - u.x * v.y + lever * wh_angle_sin(turn);
    }
    const float length = sqrtf(cosine * cosine + sine * sine);
    const wh_frame turned = {to, length > 0 ? cosine / length : 1, length > 0 ? sine / length : 0};
    return (wh_rigid){{from, 1, 0}, turned};
}

/* What speaks for a pair whose directions are `turn` apart, leaving its distance aside. */
WH_LOCAL float pair_merit(const wh_pairing *pairing, whorl_pair pair, float similarity, int turn)
{
    const wh_descriptors *probe = &pairing->probe->descriptors;
    const wh_minutia *a = &probe->minutiae[pair.probe];
    const wh_minutia *b = &pairing->print.minutiae[pair.print];
    return PERFECT_FIT - 2 * wh_log(1 + wh_square((float)turn / DIRECTION_SPREAD) / 3) +
           PER_SIMILARITY * similarity +
           PER_ISOLATION *
               (probe->isolation[pair.probe] + pairing->print.isolation[pair.print] - 2) +
           PER_CONFIDENCE * (wh_confidence(a) + wh_confidence(b) - 2) +
           (wh_types_differ(a, b) ? OTHER_TYPE : 0);
}

/* The log density of a minutia at that distance from where the spline expects it, relative to a
 * perfect fit. */
WH_LOCAL float position_odds(const wh_pairing *pairing, int number, int partner)
{
    const float variance = pairing->spline.variance[number] + POSITION_VARIANCE;
    const float distance = wh_distance_squared(wh_spline_at(&pairing->spline, number),
                                               wh_position(&pairing->print.minutiae[partner]));
    return -distance / (2 * variance) - wh_log(variance / POSITION_VARIANCE);
}

WH_LOCAL void add_pair(wh_pairing *pairing, int number, int partner, float log_odds)
{
    wh_warp_sync();
    pairing->probe_partner[number] = partner;
    pairing->print_partner[partner] = number;
    pairing->options[number].count = 0;
    pairing->pair_count++;
    pairing->log_odds += log_odds * pairing->probe->distinctness[number];
    wh_spline_pin(&pairing->spline, number, wh_position(&pairing->print.minutiae[partner]),
                  POSITION_VARIANCE);
    wh_warp_sync();
}

WH_LOCAL void plant_seed(wh_pairing *pairing, const wh_seed *seed)
{
    WH_WARP_FOR (i, seed->count)
        pairing->seed_similarities[i] =
            wh_pair_similarity(pairing->probe, &pairing->print, seed->pairs[i]);
    wh_warp_sync();
    for (int i = 0; i < seed->count; i++) {
        const whorl_pair pair = seed->pairs[i];
        const int turn = wh_angle_gap(wh_pairing_direction(pairing, pair.probe),
                                      pairing->print.minutiae[pair.print].angle);
        const float log_odds = pair_merit(pairing, pair, pairing->seed_similarities[i], turn) +
                               position_odds(pairing, pair.probe, pair.print);
        if (i == 0 || log_odds > MIN_SEED_ODDS)
            add_pair(pairing, pair.probe, pair.print, log_odds);
    }
}

/* The nearest few that are free and point the right way. */
WH_LOCAL void list_options(wh_pairing *pairing, int number)
{
    const wh_spline *spline = &pairing->spline;
    const wh_descriptors *print = &pairing->print;
    const wh_point expected = wh_spline_at(spline, number);
    const int direction = wh_pairing_direction(pairing, number);
    const float radius = wh_minf(
        SEARCH_DEVIATIONS * sqrtf(spline->variance[number] + POSITION_VARIANCE), MAX_SEARCH_RADIUS);
    uint64_t nearest[WH_MAX_OPTIONS] = {UINT64_MAX, UINT64_MAX, UINT64_MAX};
    const wh_band band = wh_spatial_index_band(&print->spatial_index, expected.y, radius);
    for (const wh_spatial_key *key = band.first; key < band.end; key++) {
        const float distance = wh_distance_squared(wh_spatial_key_position(*key), expected);
        const int partner = wh_spatial_key_number(*key);
        if (distance > radius * radius || pairing->print_partner[partner] != WH_UNPAIRED ||
            wh_angle_gap(direction, print->minutiae[partner].angle) > MAX_PAIR_TURN)
            continue;
        wh_keep_least(nearest, WH_MAX_OPTIONS,
                      (uint64_t)wh_float_bits(distance) << 32 | (uint64_t)partner);
    }

    wh_options *options = &pairing->options[number];
    int count = 0;
    WH_ROLLED_LOOP
    for (; count < WH_MAX_OPTIONS && nearest[count] != UINT64_MAX; count++) {
        const whorl_pair pair = {(uint16_t)number, (uint16_t)nearest[count]};
        options->partner[count] = pair.print;
        options->merit[count] =
            pair_merit(pairing, pair, wh_pair_similarity(pairing->probe, &pairing->print, pair),
                       wh_angle_gap(direction, print->minutiae[pair.print].angle));
    }
    options->count = count;
}

/* False once no pair is likelier than chance. */
WH_LOCAL bool add_likeliest_pair(wh_pairing *pairing)
{
    uint64_t best = 0; /* the odds, above the pair */
    WH_WARP_FOR (number, pairing->probe->descriptors.count) {
        const wh_options *options = &pairing->options[number];
        for (int i = 0; i < options->count; i++) {
            const int partner = options->partner[i];
            if (pairing->print_partner[partner] != WH_UNPAIRED)
                continue;
            const float log_odds = options->merit[i] + position_odds(pairing, number, partner);
            const uint64_t key = wh_pair_key(wh_float_bits(log_odds), number, partner);
            best = log_odds > 0 && key > best ? key : best;
        }
    }
    best = wh_warp_max(best);
    if (best)
        add_pair(pairing, wh_key_pair(best).probe, wh_key_pair(best).print,
                 wh_bits_float(wh_key_rank(best)));
    return best != 0;
}

WH_DEVICE_FN void wh_pairing_grow(wh_pairing *pairing, const wh_seed *seed, float slack)
{
    const int probe_count = pairing->probe->descriptors.count;
    wh_warp_sync();
    WH_WARP_FOR (i, probe_count)
        pairing->probe_partner[i] = WH_UNPAIRED;
    WH_WARP_FOR (i, pairing->print.count)
        pairing->print_partner[i] = WH_UNPAIRED;
    pairing->pair_count = 0;
    pairing->log_odds = 0;
    const wh_rigid rigid = fit_rigid(pairing, seed->pairs, wh_min(seed->count, RIGID_PAIRS));
    wh_spline_restart(&pairing->spline, &rigid, slack);

    plant_seed(pairing, seed);
    for (int round = 0, known = 0; round < ROUNDS && pairing->pair_count > known; round++) {
        known = pairing->pair_count;
        WH_WARP_FOR (i, probe_count)
            if (pairing->probe_partner[i] == WH_UNPAIRED)
                list_options(pairing, i);
        while (add_likeliest_pair(pairing))
            ;
    }
}
