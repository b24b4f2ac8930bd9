/* WSQ's tree of 64 subbands. */
#include <string.h>

#include "base/numeric.h"
#include "formats/wsq/wsq.h"

enum {
    RIGHT = 1,
    BOTTOM = 2,
    QUADRANTS = 4,
    PATH_SIZE = 6,
};

/* A rectangle is named by the quadrants that lead to it from the whole image. */
static const char *const SPLIT[WH_WSQ_SPLITS] = {
    "",    "0",   "1",   "2",   "3",   "00",  "01",  "02",  "000", "001",  "002",
    "003", "010", "011", "012", "013", "020", "021", "022", "023", "0000",
};

typedef struct tree_walk {
    wh_wsq_layout *layout;
    int bands, splits;
    char path[PATH_SIZE];
} tree_walk;

static bool is_split(const char *path)
{
    for (size_t i = 0; i < WH_COUNT(SPLIT); i++)
        if (strcmp(path, SPLIT[i]) == 0)
            return true;
    return false;
}

/* NOLINTNEXTLINE(misc-no-recursion): five deep */
static void visit(tree_walk *walk, wh_wsq_rectangle whole, int depth, int own_quadrant)
{
    walk->path[depth] = '\0';
    if (!is_split(walk->path)) {
        walk->layout->bands[walk->bands++] = whole;
        return;
    }
    wh_wsq_split split = {.whole = whole, .first_band = walk->bands, .depth = depth};
    size_t start = whole.start;
    for (int quadrant = 0; quadrant < QUADRANTS; quadrant++) {
        /* In a right or a bottom quadrant the high half comes first. */
        const bool high_x = (quadrant ^ own_quadrant) & RIGHT;
        const bool high_y = (quadrant ^ own_quadrant) & BOTTOM;
        const wh_wsq_rectangle part = {start, (whole.width + !high_x) / 2,
                                       (whole.height + !high_y) / 2};
        split.parts[high_y][high_x] = part;
        start += wh_wsq_area(part);
        walk->path[depth] = (char)('0' + quadrant);
        visit(walk, part, depth + 1, quadrant);
    }
    split.end_band = walk->bands;
    walk->layout->splits[walk->splits++] = split;
}

void wh_wsq_lay_out(int width, int height, wh_wsq_layout *layout)
{
    tree_walk walk = {.layout = layout};
    visit(&walk, (wh_wsq_rectangle){0, width, height}, 0, 0);
}
