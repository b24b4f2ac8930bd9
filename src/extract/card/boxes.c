/* The layout of an FD-258, which most forms share: the right hand's rolled prints from the thumb,
 * then the left's, and below them the left fingers, both thumbs and the right fingers. */
#include "extract/card/boxes.h"

enum {
    HAND = 4,
    /* These are in cells. */
    TIP_OVERLAP = 12, /* a slap's longest finger often reaches into the boxes above */
    PLAIN_DEPTH = 150,
    THUMB_SLACK = 15,
};

static const double OVERLAP = 1.4; /* how far from a box's middle its print may be, in half boxes */
static const double WELL_INSIDE = 0.7; /* the same for a print that shows no core */

static const int PLAIN_ORDER[WHORL_FINGERS] = {10, 9, 8, 7, 6, 1, 2, 3, 4, 5};

typedef struct card {
    const wh_grid *grid;
    const wh_cores *cores;
    wh_card_place *places;
    whorl_point at[WH_MAX_CORES]; /* in the grid's frame */
} card;

static bool is_free(const card *work, int core)
{
    return work->places[core].impression == WHORL_IMPRESSION_UNKNOWN &&
           !work->places[core].is_spurious;
}

/* 0 at the box's middle, and 1 on its lines. */
static double offset_in(const wh_grid *grid, int box, whorl_point at)
{
    const double *across = &grid->across[box % WH_GRID_COLUMNS];
    const double *down = &grid->down[box / WH_GRID_COLUMNS];
    return fmax(fabs(2 * at.x - across[0] - across[1]) / (across[1] - across[0]),
                fabs(2 * at.y - down[0] - down[1]) / (down[1] - down[0]));
}

static int best_for_box(const card *work, int box, double reach)
{
    int best = -1;
    double most = -INFINITY;
    for (int i = 0; i < work->cores->count; i++) {
        const double offset = offset_in(work->grid, box, work->at[i]);
        const double strength = work->cores->items[i].strength;
        if (is_free(work, i) && offset <= (strength > 0 ? reach : WELL_INSIDE) &&
            strength - offset / 2 > most) {
            best = i;
            most = strength - offset / 2;
        }
    }
    return best;
}

static void fill_boxes(card *work, double reach, bool *filled)
{
    const wh_core *cores = work->cores->items;
    for (int box = 0; box < WHORL_FINGERS; box++) {
        const int best = filled[box] ? -1 : best_for_box(work, box, reach);
        if (best < 0)
            continue;
        filled[box] = true;
        work->places[best] = (wh_card_place){box + 1, WH_INKED_ROLLED, false};
        for (int i = 0; i < work->cores->count; i++)
            work->places[i].is_spurious |=
                is_free(work, i) && offset_in(work->grid, box, work->at[i]) <= 1 &&
                (cores[i].strength < WH_SURE_STRENGTH ||
                 wh_core_distance(&cores[i], &cores[best]) < WH_FINGER_RADIUS);
    }
}

/* The plain prints between two lines, from the left. */
static int list_plain(const card *work, double left, double right, int *listed)
{
    int count = 0;
    for (int i = 0; i < work->cores->count; i++) {
        if (work->places[i].impression != WH_INKED_PLAIN || work->places[i].is_spurious ||
            work->at[i].x < left || work->at[i].x >= right)
            continue;
        int place = count++;
        for (; place > 0 && work->at[listed[place - 1]].x > work->at[i].x; place--)
            listed[place] = listed[place - 1];
        listed[place] = i;
    }
    return count;
}

/* A box that does not hold as many prints as it should leaves their positions unknown. */
static void fill_plain_box(card *work, double left, double right, const int *positions,
                           int expected)
{
    int listed[WH_MAX_CORES], count;
    while ((count = list_plain(work, left, right, listed)) > expected) {
        int weakest = listed[0];
        for (int i = 1; i < count; i++)
            if (work->cores->items[listed[i]].strength < work->cores->items[weakest].strength)
                weakest = listed[i];
        if (work->cores->items[weakest].strength >= WH_SURE_STRENGTH)
            return;
        work->places[weakest].is_spurious = true;
    }
    for (int i = 0; count == expected && i < count; i++)
        work->places[listed[i]].position = positions[i];
}

static void fill_plain_row(card *work)
{
    const double left = work->grid->across[2], right = work->grid->across[3];
    int listed[WH_MAX_CORES];
    /* With all ten there, their order counts, even where they cross their lines. */
    if (list_plain(work, -INFINITY, INFINITY, listed) == WHORL_FINGERS &&
        work->at[listed[HAND]].x > left - THUMB_SLACK &&
        work->at[listed[HAND + 1]].x < right + THUMB_SLACK) {
        fill_plain_box(work, -INFINITY, INFINITY, PLAIN_ORDER, WHORL_FINGERS);
        return;
    }
    fill_plain_box(work, -INFINITY, left, PLAIN_ORDER, HAND);
    fill_plain_box(work, left, (left + right) / 2, PLAIN_ORDER + HAND, 1);
    fill_plain_box(work, (left + right) / 2, right, PLAIN_ORDER + HAND + 1, 1);
    fill_plain_box(work, right, INFINITY, PLAIN_ORDER + HAND + 2, HAND);
}

void wh_place_cores(const wh_grid *grid, const wh_cores *cores, wh_card_place *places)
{
    card work = {.grid = grid, .cores = cores, .places = places};
    for (int i = 0; i < cores->count; i++) {
        work.at[i] = wh_into_frame(grid->angle, cores->items[i].at);
        const double depth = work.at[i].y - grid->down[WH_GRID_ROWS];
        const bool plain = depth > -TIP_OVERLAP && depth < PLAIN_DEPTH;
        places[i] = (wh_card_place){.impression = plain ? WH_INKED_PLAIN : WHORL_IMPRESSION_UNKNOWN,
                                    .is_spurious = plain && cores->items[i].is_doubtful};
    }
    bool filled[WHORL_FINGERS] = {0};
    fill_boxes(&work, 1, filled);
    fill_boxes(&work, OVERLAP, filled);
    fill_plain_row(&work);
    /* Elsewhere on a card, a faint core is more likely a seal or a signature than a print. */
    for (int i = 0; i < cores->count; i++)
        places[i].is_spurious |= is_free(&work, i) && cores->items[i].strength < WH_SURE_STRENGTH;
}
