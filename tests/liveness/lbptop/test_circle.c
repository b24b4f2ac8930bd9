/* That the integer weights decide every bit as real numbers would, for all 8-bit samples.
 *
 * With fractions u and v, a neighbour lies d + u a + v b + uv c above its centre, for whole d,
 * |a| and |b| up to 255, and |c| up to 510. So it is enough to see how near to a whole number
 * u a + v b + uv c can come. */
#include <math.h>
#include <stdlib.h>

#include "liveness/lbptop/circle.h"
#include "support/support.h"

enum {
    MOST = 255,
    CROSS_TERMS = 4 * MOST + 1,
    WEIGHT_ERROR = 32, /* in units of the last place */
    SUM_ERROR = WH_LBP_CORNERS * MOST * WEIGHT_ERROR,
};
static const int64_t ONE = (int64_t)1 << WH_LBP_WEIGHT_BITS;

typedef struct term {
    int64_t fraction;
    int c;
} term;

static int by_fraction(const void *a, const void *b)
{
    const int64_t gap = ((const term *)a)->fraction - ((const term *)b)->fraction;
    return (gap > 0) - (gap < 0);
}

static int first_from(const term *terms, int64_t least)
{
    int low = 0;
    for (int size = CROSS_TERMS; size > 1; size -= size / 2)
        low += terms[low + size / 2].fraction < least ? size / 2 : 0;
    return low + (terms[low].fraction < least);
}

/* A sum that the rounding could have carried across zero must be zero, and truly so. */
static void assert_no_close_call(const int64_t *weights, long double u, long double v)
{
    term terms[CROSS_TERMS];
    for (int c = -2 * MOST; c <= 2 * MOST; c++)
        terms[c + 2 * MOST] = (term){c * weights[3] & (ONE - 1), c};
    qsort(terms, CROSS_TERMS, sizeof *terms, by_fraction);
    for (int a = 0; a <= MOST; a++) {
        for (int b = -MOST; b <= MOST; b++) {
            const int64_t rest =
                (a * (weights[2] + weights[3]) & (ONE - 1)) + b * (weights[1] + weights[3]);
            const int64_t least = (-rest - SUM_ERROR) & (ONE - 1);
            for (int i = first_from(terms, least), n = 0; n < CROSS_TERMS; i++, n++) {
                const term near = terms[i % CROSS_TERMS];
                const int64_t past = (near.fraction - least) & (ONE - 1);
                if (past > (int64_t)2 * SUM_ERROR)
                    break;
                const long double sum = u * a + v * b + u * v * near.c;
                if (past != SUM_ERROR || fabsl(sum - roundl(sum)) > 1e-15L)
                    fail_msg("a close call at %d, %d, %d", a, b, near.c);
            }
        }
    }
}

static void assert_exact(int radius_x, int radius_y, int points, int p)
{
    const whorl_lbptop_options options = {radius_x, radius_y, 1, .points = {points}};
    wh_lbp_circle circle;
    wh_lbp_circle_lay(&options, WHORL_LBP_XY, &circle);
    const wh_lbp_neighbour *neighbour = &circle.neighbours[p];
    const long double angle = 2 * acosl(-1) * p / points;
    const long double u = radius_x * cosl(angle) - neighbour->corners[0].x;
    const long double v = -radius_y * sinl(angle) - neighbour->corners[0].y;
    const long double truth[] = {(1 - u) * (1 - v), (1 - u) * v, u * (1 - v), u * v};
    for (int i = 0; i < WH_LBP_CORNERS; i++)
        assert_true(fabsl(truth[i] * ONE - neighbour->weights[i]) <= WEIGHT_ERROR);
    assert_no_close_call(neighbour->weights, u, v);
}

/* Every other neighbour is one of these, mirrored or with its radii swapped. */
static void no_sum_is_misjudged(void **state)
{
    (void)state;
    if (sizeof(long double) == sizeof(double))
        skip();
    for (int x = 1; x <= WHORL_LBP_MAX_RADIUS; x++) {
        for (int y = 1; y <= WHORL_LBP_MAX_RADIUS; y++) {
            assert_exact(x, y, 16, 1);
            for (int p = 1; p <= 3; p++)
                assert_exact(x, y, 24, p);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_sum_is_misjudged)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
