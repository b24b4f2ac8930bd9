#include "extract/card/sheet.h"

#include "extract/card/territory.h"
#include "extract/card/upright.h"

enum {
    QUARTERS = 4,
    /* These are in cells. */
    RIM = 10,
    JOINT_REACH = 62,
    SLAP_PITCH = 52,
    PALM_RADIUS = 40,
    FINGER_AREA = 3500, /* with its joints */
    CREASE_RADIUS = 3,
    LEAST_HEADER = 12, /* by which an FD-258's grid lies below the sheet's middle */
    MOST_HEADER = 38,
    HAND_WIDTH = 100, /* a narrower image seldom has room for two fingers */
};

/* These count as wh_uprightness does. */
static const double PLAIN_EVIDENCE = 0.04; /* for each print below the boxes */
static const double HEADER_EVIDENCE = 0.06;
static const double ENOUGH_EVIDENCE = 0.24; /* from one print; less from more */
static const double AS_SCANNED = 2;         /* divided by the number of fingers */

static const float PALM_CONTRAST = 0.5F; /* of the usual; textured paper has less */
static const float LIKELY_STRENGTH = 0.4F;

typedef struct reading {
    const whorl_image *image;
    wh_field field;
    wh_bends bends;
    wh_grid grid;
    wh_cores cores;
    wh_plane owners;
    double angle; /* of the frame in which the fingers are upright */
} reading;

static whorl_status share(reading *work, whorl_error *error)
{
    wh_plane_free(&work->owners);
    return wh_share_skin(&work->field, &work->cores, &work->owners, error);
}

static whorl_status add_patches(reading *work, whorl_error *error)
{
    WH_TRY(share(work, error));
    return wh_add_patches(&work->field, &work->owners, work->angle, &work->cores, error);
}

/* A card has its plain prints below the boxes, and more room above them. */
static double layout_evidence(const reading *work)
{
    const wh_grid *grid = &work->grid;
    double evidence = 0;
    for (int i = 0; i < work->cores.count; i++) {
        const double y = wh_into_frame(grid->angle, work->cores.items[i].at).y;
        if (work->cores.items[i].strength > 0)
            evidence += PLAIN_EVIDENCE * ((y > grid->down[WH_GRID_ROWS]) - (y < grid->down[0]));
    }
    const whorl_point middle = {work->field.skin.width / 2.0, work->field.skin.height / 2.0};
    const double header = grid->down[1] - wh_into_frame(grid->angle, middle).y;
    const bool fits = fabs(header) >= LEAST_HEADER && fabs(header) <= MOST_HEADER;
    return evidence + (fits ? copysign(HEADER_EVIDENCE, header) : 0);
}

static void orient_card(reading *work, wh_sheet *sheet)
{
    const double evidence =
        wh_uprightness(&work->field, &work->owners, work->grid.angle) + layout_evidence(work);
    sheet->is_oriented = fabs(evidence) * sqrt(work->cores.count) >= ENOUGH_EVIDENCE;
    if (evidence < 0)
        work->grid = wh_grid_turned(work->grid);
    work->angle = work->grid.angle;
}

static void orient_fingers(reading *work, int count)
{
    double most = -INFINITY;
    for (int turns = 0; turns < QUARTERS; turns++) {
        const double angle = turns * WH_PI_DOUBLE / 2;
        const double evidence =
            wh_uprightness(&work->field, &work->owners, angle) + (turns ? 0 : AS_SCANNED / count);
        work->angle = evidence > most ? angle : work->angle;
        most = fmax(evidence, most);
    }
}

/* Its skin is wider than a finger's, and has few cores for its area. */
static whorl_status check_for_palm(const wh_field *field, int cores, bool *is_palm,
                                   whorl_error *error)
{
    if (wh_min(field->skin.width, field->skin.height) <= 2 * PALM_RADIUS)
        return WHORL_OK;
    wh_plane skin;
    whorl_status status = wh_plane_copy(&field->skin, &skin, error);
    int area = 0;
    for (size_t i = 0; status == WHORL_OK && i < wh_plane_area(&skin); i++) {
        if (field->contrast.values[i] < PALM_CONTRAST * field->usual_contrast)
            skin.values[i] = 0;
        area += skin.values[i] > 0;
    }
    if (status == WHORL_OK)
        status = wh_plane_blur(&skin, CREASE_RADIUS, error);
    if (status == WHORL_OK)
        status = wh_plane_open(&skin, PALM_RADIUS, error);
    for (int y = PALM_RADIUS; status == WHORL_OK && y < skin.height - PALM_RADIUS; y++)
        for (int x = PALM_RADIUS; x < skin.width - PALM_RADIUS; x++)
            *is_palm |= 2 * wh_plane_row(&skin, y)[x] > 1 && area > cores * FINGER_AREA;
    wh_plane_free(&skin);
    return status;
}

/* A print cut from a card often has a neighbour's tip at its edge. */
static int count_sure(const reading *work)
{
    const wh_plane *skin = &work->field.skin;
    const bool roomy = wh_max(skin->width, skin->height) > HAND_WIDTH;
    int count = 0;
    for (const wh_core *core = work->cores.items; core < work->cores.items + work->cores.count;
         core++)
        count += core->strength >= (roomy ? LIKELY_STRENGTH : WH_SURE_STRENGTH) &&
                 (roomy || (fmin(core->at.x, skin->width - core->at.x) >= RIM &&
                            fmin(core->at.y, skin->height - core->at.y) >= RIM));
    return count;
}

static int rank_of(wh_card_place place)
{
    const int finger = place.position ? place.position : WHORL_FINGERS + 1;
    return finger + (place.impression == WH_INKED_ROLLED  ? 0
                     : place.impression == WH_INKED_PLAIN ? 1
                                                          : 2) *
                        (WHORL_FINGERS + 1);
}

/* The joints below a fingertip may bend a little too. */
static bool is_joint(const reading *work, const wh_core *core)
{
    bool below = false;
    for (const wh_core *tip = work->cores.items; tip < work->cores.items + work->cores.count;
         tip++) {
        const whorl_point apart = wh_into_frame(
            work->angle, (whorl_point){core->at.x - tip->at.x, core->at.y - tip->at.y});
        below |=
            tip->strength > core->strength && apart.y < JOINT_REACH && fabs(apart.x) < apart.y / 2;
    }
    return below && core->strength < WH_SURE_STRENGTH;
}

static void list_fingers(reading *work, wh_sheet *sheet)
{
    const wh_cores all = work->cores;
    wh_card_place places[WH_MAX_CORES];
    for (int i = 0; i < all.count; i++)
        places[i] = (wh_card_place){.impression = WHORL_IMPRESSION_UNKNOWN,
                                    .is_spurious =
                                        all.items[i].is_doubtful || is_joint(work, &all.items[i])};
    if (sheet->is_oriented)
        wh_place_cores(&work->grid, &all, places);
    for (int i = 0; i < all.count; i++) {
        if (places[i].is_spurious)
            continue;
        const double x = wh_into_frame(work->angle, all.items[i].at).x;
        int at = sheet->count++;
        for (; at > 0; at--) {
            const int order = rank_of(sheet->fingers[at - 1].place) - rank_of(places[i]);
            if (order ? order < 0 : wh_into_frame(work->angle, work->cores.items[at - 1].at).x <= x)
                break;
            sheet->fingers[at] = sheet->fingers[at - 1];
            work->cores.items[at] = work->cores.items[at - 1];
        }
        sheet->fingers[at].place = places[i];
        work->cores.items[at] = all.items[i];
        work->cores.items[at].is_plain = places[i].impression == WH_INKED_PLAIN;
    }
    work->cores.count = sheet->count;
}

/* Rolled prints do not lie so close together. */
static void mark_slaps(wh_cores *cores)
{
    for (wh_core *core = cores->items; core < cores->items + cores->count; core++)
        for (const wh_core *other = cores->items; other < cores->items + cores->count; other++)
            core->is_plain |= other != core && wh_core_distance(core, other) < SLAP_PITCH;
}

static whorl_status find_cores(reading *work, wh_sheet *sheet, whorl_error *error)
{
    WH_TRY(wh_measure_bends(&work->field, &work->bends, error));
    WH_TRY(wh_find_clear_cores(&work->bends, &work->cores, error));
    const wh_cores clear = work->cores;
    if (sheet->is_card || clear.count > 1) {
        WH_TRY(add_patches(work, error));
        WH_TRY(share(work, error));
    }
    if (sheet->is_card)
        orient_card(work, sheet);
    else if (clear.count > 1)
        orient_fingers(work, clear.count);
    sheet->quarter_turns = (int)(lround(work->angle / (WH_PI_DOUBLE / 2)) + QUARTERS) % QUARTERS;

    work->cores = clear;
    WH_TRY(wh_refine_cores(&work->bends, work->angle, &work->cores, error));
    if (!sheet->is_card)
        WH_TRY(check_for_palm(&work->field, count_sure(work), &sheet->is_palm, error));
    sheet->sure_count = sheet->is_palm ? 0 : count_sure(work);
    return WHORL_OK;
}

static whorl_status outline_fingers(reading *work, wh_sheet *sheet, whorl_error *error)
{
    WH_TRY(add_patches(work, error));
    list_fingers(work, sheet);
    if (!sheet->is_oriented)
        mark_slaps(&work->cores);
    WH_TRY(share(work, error));
    for (int i = 0; i < sheet->count; i++)
        sheet->fingers[i].outline =
            wh_territory_outline(&work->field, &work->owners, i, work->image);
    return WHORL_OK;
}

static whorl_status read_sheet(const whorl_image *image, double scale, const wh_grid *grid,
                               bool outlines, wh_sheet *sheet, whorl_error *error)
{
    *sheet = (wh_sheet){.is_card = grid != NULL};
    reading work = {.image = image, .grid = grid ? *grid : (wh_grid){0}};
    whorl_status status = wh_field_measure(image, scale, &work.field, error);
    if (status == WHORL_OK)
        status = find_cores(&work, sheet, error);
    if (status == WHORL_OK && outlines && !sheet->is_palm)
        status = outline_fingers(&work, sheet, error);
    wh_field_free(&work.field);
    wh_bends_free(&work.bends);
    wh_plane_free(&work.owners);
    return status;
}

whorl_status wh_read_sheet(const whorl_image *image, double scale, const wh_grid *grid,
                           wh_sheet *sheet, whorl_error *error)
{
    return read_sheet(image, scale, grid, true, sheet, error);
}

whorl_status wh_count_sure_fingers(const whorl_image *image, wh_sheet *sheet, whorl_error *error)
{
    return read_sheet(image, 1, NULL, false, sheet, error);
}
