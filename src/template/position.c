#include "template/position.h"

#include "base/numeric.h"

enum {
    RIGHT_THUMB = 1,
    LEFT_THUMB = 6,
    PLAIN_RIGHT_THUMB = 11,
    PLAIN_LEFT_THUMB,
    FIRST_OF_FOOT = 60,
    LAST_OF_FOOT = 79,
};

/* Sets of skin. Each hand has nine bits, from its thumb to its wrist. */
enum {
    THUMB = 1 << 0,
    INDEX = 1 << 1,
    MIDDLE = 1 << 2,
    RING = 1 << 3,
    LITTLE = 1 << 4,
    INTERDIGITAL = 1 << 5,
    THENAR = 1 << 6,
    HYPOTHENAR = 1 << 7,
    WRIST = 1 << 8,
    HAND_BITS = 9,
    FOOT = 1 << 2 * HAND_BITS,

    FOUR_FINGERS = INDEX | MIDDLE | RING | LITTLE,
    DIGITS = THUMB | FOUR_FINGERS,
    LOWER_PALM = THENAR | HYPOTHENAR | WRIST,
    PALM = INTERDIGITAL | LOWER_PALM,
    ANY_SKIN = 2 * FOOT - 1,
};

#define RIGHT(skin) (skin)
#define LEFT(skin) ((skin) << HAND_BITS)
#define BOTH(skin) (RIGHT(skin) | LEFT(skin))

typedef struct position_code {
    const char *name;
    int skin;
    int beside; /* what its images show as well: a palm is printed with its fingers */
} position_code;

static const position_code CODES[WHORL_POSITION_MAX + 1] = {
    [0] = {"unknown", ANY_SKIN, 0},
    [1] = {"right thumb", RIGHT(THUMB), 0},
    [2] = {"right index", RIGHT(INDEX), 0},
    [3] = {"right middle", RIGHT(MIDDLE), 0},
    [4] = {"right ring", RIGHT(RING), 0},
    [5] = {"right little", RIGHT(LITTLE), 0},
    [6] = {"left thumb", LEFT(THUMB), 0},
    [7] = {"left index", LEFT(INDEX), 0},
    [8] = {"left middle", LEFT(MIDDLE), 0},
    [9] = {"left ring", LEFT(RING), 0},
    [10] = {"left little", LEFT(LITTLE), 0},
    [11] = {"plain right thumb", RIGHT(THUMB), 0},
    [12] = {"plain left thumb", LEFT(THUMB), 0},
    [13] = {"right four fingers", RIGHT(FOUR_FINGERS), 0},
    [14] = {"left four fingers", LEFT(FOUR_FINGERS), 0},
    [15] = {"both thumbs", BOTH(THUMB), 0},
    [20] = {"unknown palm", BOTH(PALM), BOTH(DIGITS)},
    [21] = {"right full palm", RIGHT(PALM), RIGHT(DIGITS)},
    [22] = {"right writer's palm", RIGHT(INTERDIGITAL | HYPOTHENAR | WRIST), RIGHT(LITTLE)},
    [23] = {"left full palm", LEFT(PALM), LEFT(DIGITS)},
    [24] = {"left writer's palm", LEFT(INTERDIGITAL | HYPOTHENAR | WRIST), LEFT(LITTLE)},
    [25] = {"right lower palm", RIGHT(PALM), RIGHT(THUMB)},
    [26] = {"right upper palm", RIGHT(INTERDIGITAL), RIGHT(DIGITS | THENAR | HYPOTHENAR)},
    [27] = {"left lower palm", LEFT(PALM), LEFT(THUMB)},
    [28] = {"left upper palm", LEFT(INTERDIGITAL), LEFT(DIGITS | THENAR | HYPOTHENAR)},
    [29] = {"right palm, other", RIGHT(PALM), RIGHT(DIGITS)},
    [30] = {"left palm, other", LEFT(PALM), LEFT(DIGITS)},
    [31] = {"right interdigital", RIGHT(INTERDIGITAL), 0},
    [32] = {"right thenar", RIGHT(THENAR), 0},
    [33] = {"right hypothenar", RIGHT(HYPOTHENAR), 0},
    [34] = {"left interdigital", LEFT(INTERDIGITAL), 0},
    [35] = {"left thenar", LEFT(THENAR), 0},
    [36] = {"left hypothenar", LEFT(HYPOTHENAR), 0},
    [37] = {"right grasp", RIGHT(INTERDIGITAL | THENAR), RIGHT(THUMB | INDEX)},
    [38] = {"left grasp", LEFT(INTERDIGITAL | THENAR), LEFT(THUMB | INDEX)},
    [40] = {"right index and middle", RIGHT(INDEX | MIDDLE), 0},
    [41] = {"right middle and ring", RIGHT(MIDDLE | RING), 0},
    [42] = {"right ring and little", RIGHT(RING | LITTLE), 0},
    [43] = {"left index and middle", LEFT(INDEX | MIDDLE), 0},
    [44] = {"left middle and ring", LEFT(MIDDLE | RING), 0},
    [45] = {"left ring and little", LEFT(RING | LITTLE), 0},
    [46] = {"both index fingers", BOTH(INDEX), 0},
    [47] = {"right index, middle and ring", RIGHT(INDEX | MIDDLE | RING), 0},
    [48] = {"right middle, ring and little", RIGHT(MIDDLE | RING | LITTLE), 0},
    [49] = {"left index, middle and ring", LEFT(INDEX | MIDDLE | RING), 0},
    [50] = {"left middle, ring and little", LEFT(MIDDLE | RING | LITTLE), 0},
    [81] = {"right carpal delta", RIGHT(LOWER_PALM), 0},
    [82] = {"left carpal delta", LEFT(LOWER_PALM), 0},
    [83] = {"right full and writer's palm", RIGHT(PALM), RIGHT(DIGITS)},
    [84] = {"left full and writer's palm", LEFT(PALM), LEFT(DIGITS)},
    [85] = {"right wrist", RIGHT(WRIST), 0},
    [86] = {"left wrist", LEFT(WRIST), 0},
};

/* A code without a row may be any skin. */
static position_code code_of(int position)
{
    if (position >= 0 && position <= WHORL_POSITION_MAX && CODES[position].name)
        return CODES[position];
    const bool foot = position >= FIRST_OF_FOOT && position <= LAST_OF_FOOT;
    return (position_code){NULL, foot ? FOOT : ANY_SKIN, 0};
}

whorl_positions wh_fingers_in(int position)
{
    static const int LEFT_TO_RIGHT[WHORL_FINGERS] = {10, 9, 8, 7, 6, 1, 2, 3, 4, 5};
    const int skin = code_of(position).skin;
    whorl_positions fingers = {0};
    for (size_t i = 0; skin != ANY_SKIN && i < WH_COUNT(LEFT_TO_RIGHT); i++)
        if (skin & CODES[LEFT_TO_RIGHT[i]].skin)
            fingers.items[fingers.count++] = LEFT_TO_RIGHT[i];
    return fingers;
}

bool whorl_is_slap(int position)
{
    return wh_fingers_in(position).count > 1;
}

bool wh_is_palm(int position)
{
    return wh_position_narrows(position) && (code_of(position).skin & BOTH(PALM)) != 0;
}

int wh_finger_of(int position)
{
    if (position == PLAIN_RIGHT_THUMB)
        return RIGHT_THUMB;
    return position == PLAIN_LEFT_THUMB ? LEFT_THUMB : position;
}

const char *wh_position_name(int position)
{
    return code_of(position).name;
}

bool wh_position_narrows(int position)
{
    return code_of(position).skin != ANY_SKIN;
}

bool wh_shows_skin(int position, int sought)
{
    const position_code filed = code_of(position);
    return ((filed.skin | filed.beside) & code_of(sought).skin) != 0;
}

bool wh_may_show(int position, int source)
{
    return wh_is_palm(position) || wh_shows_skin(position, source);
}
