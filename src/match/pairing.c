#include "match/pairing.h"

/* How two sightings of one minutia differ. */
static const float POSITION_VARIANCE = 10;             /* square pixels */
static const float DIRECTION_SPREAD = WH_TURN / 48.0f; /* of a heavy-tailed law */
static const int MAX_TURN = WH_TURN / 8;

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

bool wh_pairing_init(wh_pairing *pairing, const whorl_probe *probe, const wh_shape *print)
{
    *pairing = (wh_pairing){
        .probe = probe,
        .print = print,
        .probe_partner = malloc((size_t)probe->shape.count * sizeof(int)),
        .print_partner = malloc((size_t)print->count * sizeof(int)),
        .options = malloc((size_t)probe->shape.count * sizeof(wh_options)),
    };
    return pairing->probe_partner && pairing->print_partner && pairing->options &&
           wh_spline_init(&pairing->spline, &probe->points);
}

void wh_pairing_release(wh_pairing *pairing)
{
    wh_spline_release(&pairing->spline);
    free(pairing->probe_partner);
    free(pairing->print_partner);
    free(pairing->options);
    *pairing = (wh_pairing){0};
}

uint8_t wh_pairing_direction(const wh_pairing *pairing, int number)
{
    const wh_point tail = wh_spline_at(&pairing->spline, number);
    const wh_point tip = wh_spline_at(&pairing->spline, pairing->probe->shape.count + number);
    return wh_angle_of(tip.x - tail.x, tip.y - tail.y);
}

/* Least squares over positions and directions, so that a single pair is enough. */
static wh_rigid fit_rigid(wh_pairing *pairing, const whorl_pair *pairs, int count)
{
    const wh_minutia *probe = pairing->probe->shape.minutiae;
    const wh_minutia *print = pairing->print->minutiae;
    wh_point from = {0};
    wh_point to = {0};
    for (int i = 0; i < count; i++) {
        from.x += (float)probe[pairs[i].probe].x / (float)count;
        from.y += (float)probe[pairs[i].probe].y / (float)count;
        to.x += (float)print[pairs[i].print].x / (float)count;
        to.y += (float)print[pairs[i].print].y / (float)count;
    }
    const float lever = POSITION_VARIANCE / wh_square(DIRECTION_SPREAD * wh_angle_radians(1));
    float cosine = 0;
    float sine = 0;
    for (int i = 0; i < count; i++) {
        const wh_minutia *a = &probe[pairs[i].probe];
        const wh_minutia *b = &print[pairs[i].print];
        const wh_point u = {(float)a->x - from.x, (float)a->y - from.y};
        const wh_point v = {(float)b->x - to.x, (float)b->y - to.y};
        const float turn = wh_angle_radians(b->angle - a->angle);
        cosine += u.x * v.x + u.y * v.y + lever * cosf(turn);
        sine += u.y * v.x - u.x * v.y + lever * sinf(turn);
    }
    pairing->rotation = atan2f(sine, cosine);
    return (wh_rigid){wh_frame_at(from, 0), wh_frame_at(to, pairing->rotation)};
}

/* What speaks for a pair whose directions are `turn` apart, leaving its distance aside. */
static float pair_merit(const wh_pairing *pairing, whorl_pair pair, int turn)
{
    const wh_shape *probe = &pairing->probe->shape;
    const wh_minutia *a = &probe->minutiae[pair.probe];
    const wh_minutia *b = &pairing->print->minutiae[pair.print];
    return PERFECT_FIT - 2 * logf(1 + wh_square((float)turn / DIRECTION_SPREAD) / 3) +
           PER_SIMILARITY * wh_pair_similarity(pairing->probe, pairing->print, pair) +
           PER_ISOLATION *
               (probe->isolation[pair.probe] + pairing->print->isolation[pair.print] - 2) +
           PER_CONFIDENCE * (wh_confidence(a) + wh_confidence(b) - 2) +
           (wh_types_differ(a, b) ? OTHER_TYPE : 0);
}

/* The log density of a minutia at that distance from where the spline expects it, relative to a
 * perfect fit. */
static float position_odds(const wh_pairing *pairing, int number, int partner)
{
    const float variance = pairing->spline.variance[number] + POSITION_VARIANCE;
    const float distance = wh_distance_squared(wh_spline_at(&pairing->spline, number),
                                               wh_position(&pairing->print->minutiae[partner]));
    return -distance / (2 * variance) - logf(variance / POSITION_VARIANCE);
}

static void add_pair(wh_pairing *pairing, int number, int partner, float log_odds)
{
    pairing->probe_partner[number] = partner;
    pairing->print_partner[partner] = number;
    pairing->options[number].count = 0;
    pairing->pair_count++;
    pairing->log_odds += log_odds;
    wh_spline_pin(&pairing->spline, number, wh_position(&pairing->print->minutiae[partner]),
                  POSITION_VARIANCE);
}

static void plant_seed(wh_pairing *pairing, const wh_seed *seed)
{
    for (int i = 0; i < seed->count; i++) {
        const whorl_pair pair = seed->pairs[i];
        const int turn = wh_angle_gap(wh_pairing_direction(pairing, pair.probe),
                                      pairing->print->minutiae[pair.print].angle);
        const float log_odds =
            pair_merit(pairing, pair, turn) + position_odds(pairing, pair.probe, pair.print);
        if (i == 0 || log_odds > MIN_SEED_ODDS)
            add_pair(pairing, pair.probe, pair.print, log_odds);
    }
}

static void list_options(wh_pairing *pairing, int number)
{
    const wh_spline *spline = &pairing->spline;
    const float radius = wh_minf(
        SEARCH_DEVIATIONS * sqrtf(spline->variance[number] + POSITION_VARIANCE), MAX_SEARCH_RADIUS);
    wh_neighbour near[WH_MAX_NEIGHBOURS];
    const int near_count = wh_sites_near(&pairing->print->sites, wh_spline_at(spline, number),
                                         radius, WH_UNPAIRED, near);
    const int direction = near_count ? wh_pairing_direction(pairing, number) : 0;
    wh_options *options = &pairing->options[number];
    options->count = 0;
    for (int i = 0; i < near_count && options->count < WH_MAX_OPTIONS; i++) {
        const int partner = near[i].number;
        const int turn = wh_angle_gap(direction, pairing->print->minutiae[partner].angle);
        if (turn > MAX_TURN || pairing->print_partner[partner] != WH_UNPAIRED)
            continue;
        options->partner[options->count] = partner;
        options->merit[options->count++] =
            pair_merit(pairing, (whorl_pair){(uint16_t)number, (uint16_t)partner}, turn);
    }
}

/* False once no pair is likelier than chance. */
static bool add_likeliest_pair(wh_pairing *pairing)
{
    float best_odds = 0;
    int best_number = WH_UNPAIRED;
    int best_partner = WH_UNPAIRED;
    for (int number = 0; number < pairing->probe->shape.count; number++) {
        const wh_options *options = &pairing->options[number];
        for (int i = 0; i < options->count; i++) {
            const int partner = options->partner[i];
            if (options->merit[i] <= best_odds || pairing->print_partner[partner] != WH_UNPAIRED)
                continue;
            const float log_odds = options->merit[i] + position_odds(pairing, number, partner);
            if (log_odds > best_odds) {
                best_odds = log_odds;
                best_number = number;
                best_partner = partner;
            }
        }
    }
    if (best_number != WH_UNPAIRED)
        add_pair(pairing, best_number, best_partner, best_odds);
    return best_number != WH_UNPAIRED;
}

void wh_pairing_grow(wh_pairing *pairing, const wh_seed *seed)
{
    const int probe_count = pairing->probe->shape.count;
    for (int i = 0; i < probe_count; i++)
        pairing->probe_partner[i] = WH_UNPAIRED;
    for (int i = 0; i < pairing->print->count; i++)
        pairing->print_partner[i] = WH_UNPAIRED;
    pairing->pair_count = 0;
    pairing->log_odds = 0;
    const wh_rigid rigid = fit_rigid(pairing, seed->pairs, wh_min(seed->count, RIGID_PAIRS));
    wh_spline_restart(&pairing->spline, &rigid);

    plant_seed(pairing, seed);
    for (int round = 0, known = 0; round < ROUNDS && pairing->pair_count > known; round++) {
        known = pairing->pair_count;
        for (int i = 0; i < probe_count; i++)
            if (pairing->probe_partner[i] == WH_UNPAIRED)
                list_options(pairing, i);
        while (add_likeliest_pair(pairing))
            ;
    }
}
