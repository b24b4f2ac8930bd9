/* The hand is turned upright. Then the highest patch of skin that is as wide as a finger is a tip,
 * and all that lies in line with it is the same finger. */
#include "extract/slap/tips.h"

#include <stdlib.h>

enum {
    MAX_TILT = 45, /* degrees */
    PAD_RADIUS = 6,
    LEAST_PITCH = 23,  /* between two fingers' centres */
    HALF_WIDTH = 22,   /* of the widest finger */
    CROWN = 12,        /* how far down a tip is still rounded */
    LEAST_LENGTH = 30, /* no crease lies nearer the tip */
    MOST_LENGTH = 62,
    MARGIN = 3,
    GAP_REACH = 10, /* half the distance from a finger's centre to its edge */
};

static const float PAD_COVER = 0.8F;

static int diagonal(const wh_plane *skin)
{
    return (int)hypotf((float)skin->width, (float)skin->height) + 2;
}

/* Seen along the fingers, they and the gaps between them alternate most sharply. */
static float stripiness(const wh_plane *skin, float tilt, float *profile)
{
    const int length = diagonal(skin) + 1;
    const float cosine = cosf(tilt), sine = sinf(tilt);
    for (int i = 0; i < length; i++)
        profile[i] = 0;
    for (int y = 0; y < skin->height; y++) {
        for (int x = 0; x < skin->width; x++) {
            const float across = ((float)(2 * x - skin->width) * cosine +
                                  (float)(2 * y - skin->height) * sine + (float)length - 1) /
                                 2;
            const float share = across - floorf(across), value = wh_plane_row(skin, y)[x];
            profile[(int)across] += (1 - share) * value;
            profile[(int)across + 1] += share * value;
        }
    }
    float sum = 0;
    for (int i = GAP_REACH; i < length - GAP_REACH; i++)
        sum += wh_square(2 * profile[i] - profile[i - GAP_REACH] - profile[i + GAP_REACH]);
    return sum;
}

static whorl_status find_tilt(const wh_plane *skin, float *tilt, whorl_error *error)
{
    float *profile = calloc((size_t)diagonal(skin) + 2, sizeof *profile);
    if (!profile)
        return wh_fail_memory(error);
    float best = 0;
    for (int degrees = -MAX_TILT; degrees <= MAX_TILT; degrees++) {
        const float angle = (float)degrees * WH_PI / 180;
        const float score = stripiness(skin, angle, profile);
        if (score > best) {
            best = score;
            *tilt = angle;
        }
    }
    free(profile);
    return WHORL_OK;
}

static whorl_status turn_upright(const wh_plane *skin, float tilt, wh_plane *upright,
                                 whorl_error *error)
{
    const int side = diagonal(skin);
    WH_TRY(wh_plane_new(side, side, upright, error));
    for (int row = 0; row < side; row++) {
        for (int column = 0; column < side; column++) {
            const whorl_point at = wh_from_hand(tilt, (float)(2 * column + 1 - side) / 2,
                                                (float)(2 * row + 1 - side) / 2);
            const double x = at.x + skin->width / 2.0, y = at.y + skin->height / 2.0;
            if (x >= 0 && y >= 0 && x < skin->width && y < skin->height)
                wh_plane_row(upright, row)[column] = wh_plane_at(skin, (int)x, (int)y);
        }
    }
    return WHORL_OK;
}

/* The share of skin in a box that reaches so far each way. */
static float cover(const wh_plane *upright, int x, int y, int across, int down)
{
    float sum = 0;
    for (int dy = -down; dy <= down; dy++)
        for (int dx = -across; dx <= across; dx++)
            sum += wh_plane_at(upright, x + dx, y + dy);
    return sum / (float)((2 * across + 1) * (2 * down + 1));
}

static bool is_pad(const wh_plane *upright, int x, int y)
{
    return wh_plane_at(upright, x, y) > 0 &&
           cover(upright, x, y, PAD_RADIUS, PAD_RADIUS) >= PAD_COVER;
}

static bool is_claimed(const wh_hand *hand, float x)
{
    for (int i = 0; i < hand->count; i++)
        if (fabsf(hand->tips[i].centre - x) < LEAST_PITCH)
            return true;
    return false;
}

/* The middle of the tip's crown, which stands clear of a neighbour that touches it lower down. */
static float find_centre(const wh_plane *upright, const wh_hand *hand, int x, int top)
{
    float sum = (float)x, count = 1;
    for (int y = top; y < top + CROWN; y++) {
        for (int step = -1; step <= 1; step += 2) {
            for (int at = x + (step > 0); abs(at - x) <= HALF_WIDTH && is_pad(upright, at, y) &&
                                          !is_claimed(hand, (float)at);
                 at += step) {
                sum += (float)at;
                count++;
            }
        }
    }
    return sum / count;
}

static int find_crease(const wh_plane *upright, int x, int top)
{
    int y = top + LEAST_LENGTH;
    while (y < top + MOST_LENGTH && cover(upright, x, y, CROWN, 0) > 0)
        y++;
    return y;
}

static void add_tip(const wh_plane *upright, int x, int y, wh_hand *hand)
{
    const float centre = find_centre(upright, hand, x, y);
    const int top = y - PAD_RADIUS;
    hand->tips[hand->count++] =
        (wh_tip){centre, centre - HALF_WIDTH, centre + HALF_WIDTH, (float)(top - MARGIN),
                 (float)(find_crease(upright, wh_round(centre), top) + MARGIN)};
}

static int from_left(const void *a, const void *b)
{
    return WH_ORDER(((const wh_tip *)a)->centre, ((const wh_tip *)b)->centre);
}

/* Neighbours part in the middle of the clearest line between them. */
static void part(const wh_plane *upright, wh_tip *left, wh_tip *right)
{
    const int top = (int)wh_maxf(left->top, right->top);
    const int half = (MOST_LENGTH - CROWN) / 2;
    const float middle = (left->centre + right->centre) / 2;
    float line = middle, least = INFINITY;
    for (int x = (int)left->centre + GAP_REACH; x <= (int)right->centre - GAP_REACH; x++) {
        const float cost =
            cover(upright, x, top + half, 0, half) + fabsf((float)x - middle) / (2 * LEAST_PITCH);
        if (cost < least) {
            least = cost;
            line = (float)x;
        }
    }
    left->right = wh_minf(left->right, line);
    right->left = wh_maxf(right->left, line);
}

static void collect_tips(const wh_plane *upright, wh_hand *hand)
{
    for (int y = 0; y < upright->height; y++)
        for (int x = 0; x < upright->width && hand->count < WH_MAX_TIPS; x++)
            if (!is_claimed(hand, (float)x) && is_pad(upright, x, y))
                add_tip(upright, x, y, hand);
    qsort(hand->tips, (size_t)hand->count, sizeof *hand->tips, from_left);
    for (int i = 1; i < hand->count; i++)
        part(upright, &hand->tips[i - 1], &hand->tips[i]);
    const float origin = (float)(upright->width - 1) / 2;
    for (wh_tip *tip = hand->tips; tip < hand->tips + hand->count; tip++)
        *tip = (wh_tip){tip->centre - origin, tip->left - origin, tip->right - origin,
                        tip->top - origin, tip->bottom - origin};
}

whorl_status wh_find_tips(const wh_plane *skin, wh_hand *hand, whorl_error *error)
{
    *hand = (wh_hand){0};
    WH_TRY(find_tilt(skin, &hand->tilt, error));
    wh_plane upright;
    WH_TRY(turn_upright(skin, hand->tilt, &upright, error));
    collect_tips(&upright, hand);
    wh_plane_free(&upright);
    return WHORL_OK;
}
