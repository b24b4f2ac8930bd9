#include "template/position.h"

enum {
    RIGHT_THUMB = 1,
    LEFT_THUMB = 6,
    PLAIN_RIGHT_THUMB = 11,
    PLAIN_LEFT_THUMB,
};

/* Sets of skin, with bit N for finger N. */
enum {
    PALM = 1,
    FOUR_FINGERS = 0x1E, /* counted from their thumb */
    ANY_SKIN = (2 << WHORL_FINGERS) - 1,
};

bool whorl_is_slap(int position)
{
    return position >= WHORL_POSITION_RIGHT_SLAP && position <= WHORL_POSITION_THUMBS;
}

bool wh_is_palm(int position)
{
    return (position >= 20 && position <= 38) || (position >= 81 && position <= 86);
}

int wh_finger_of(int position)
{
    if (position == PLAIN_RIGHT_THUMB)
        return RIGHT_THUMB;
    return position == PLAIN_LEFT_THUMB ? LEFT_THUMB : position;
}

const char *wh_position_name(int position)
{
    static const char *const NAMES[WHORL_POSITION_MAX + 1] = {
        [0] = "unknown",
        [1] = "right thumb",
        [2] = "right index",
        [3] = "right middle",
        [4] = "right ring",
        [5] = "right little",
        [6] = "left thumb",
        [7] = "left index",
        [8] = "left middle",
        [9] = "left ring",
        [10] = "left little",
        [11] = "plain right thumb",
        [12] = "plain left thumb",
        [13] = "right four fingers",
        [14] = "left four fingers",
        [15] = "both thumbs",
        [20] = "unknown palm",
        [21] = "right full palm",
        [22] = "right writer's palm",
        [23] = "left full palm",
        [24] = "left writer's palm",
        [25] = "right lower palm",
        [26] = "right upper palm",
        [27] = "left lower palm",
        [28] = "left upper palm",
    };
    const char *name = position >= 0 && position <= WHORL_POSITION_MAX ? NAMES[position] : NULL;
    return !name && wh_is_palm(position) ? "palm" : name;
}

static int skin_of(int position)
{
    switch (position) {
    case PLAIN_RIGHT_THUMB:
        return 1 << RIGHT_THUMB;
    case PLAIN_LEFT_THUMB:
        return 1 << LEFT_THUMB;
    case WHORL_POSITION_RIGHT_SLAP:
        return FOUR_FINGERS << RIGHT_THUMB;
    case WHORL_POSITION_LEFT_SLAP:
        return FOUR_FINGERS << LEFT_THUMB;
    case WHORL_POSITION_THUMBS:
        return 1 << RIGHT_THUMB | 1 << LEFT_THUMB;
    default:
        if (position >= RIGHT_THUMB && position <= WHORL_FINGERS)
            return 1 << position;
        return wh_is_palm(position) ? PALM : ANY_SKIN;
    }
}

bool wh_position_narrows(int position)
{
    return skin_of(position) != ANY_SKIN;
}

/* The areas of a palm overlap, and a palm's card often shows the fingers too. */
bool wh_may_show(int position, int source)
{
    return wh_is_palm(position) || (skin_of(position) & skin_of(source)) != 0;
}
