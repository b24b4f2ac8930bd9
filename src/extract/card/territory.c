#include "extract/card/territory.h"

#include <stdlib.h>

#include "enhance/components.h"

enum {
    SEED_RADIUS = 8, /* more than a punched hole's */
    FINGER_REACH = 50,
    PLAIN_REACH = 35,
    GAP_COST = 7,      /* of a cell without skin, so that a crease is crossed and a gap is not */
    HALO = 4,          /* the faint rim of a print is not found to be skin */
    LEAST_PATCH = 150, /* cells */
    SURE_PATCH = 300,
    WIDEST_CREASE = 16,
    SWEEPS = 4,
};

static const float FAINTEST = 0.25F;  /* of the contrast at a finger's core */
static const float PLAIN_COST = 1.8F; /* of its skin, so that a rolled neighbour keeps its own */
static const double LEAST_INK = 0.3, SURE_INK = 0.7; /* of a patch's cells */
static const double LEAN = 0.5;                      /* radians, of a slap's fingers */
static const double MOST_SPREAD =
    0.3; /* a patch's mean squared radius to its area; a disc's is 0.16 */

typedef struct claimant {
    const float *skin;
    float faintest;
    float skin_cost, gap_cost, reach;
} claimant;

typedef struct spreading {
    const wh_field *field;
    wh_plane *owners, distances;
    claimant claimants[WH_MAX_CORES + 1]; /* by owner */
} spreading;

static claimant claimant_of(const wh_field *field, const wh_core *core)
{
    return (claimant){
        core->strength >= WH_SURE_STRENGTH ? field->skin.values : field->faint_skin.values,
        FAINTEST * wh_plane_at(&field->contrast, (int)core->at.x, (int)core->at.y),
        core->is_plain ? PLAIN_COST : 1,
        GAP_COST,
        core->is_plain ? PLAIN_REACH * PLAIN_COST : FINGER_REACH,
    };
}

static bool is_skin_of(const spreading *work, size_t cell, float owner)
{
    const claimant *who = &work->claimants[(int)owner];
    return owner > 0 && who->skin[cell] > 0 && work->field->contrast.values[cell] >= who->faintest;
}

static void relax(spreading *work, int cell, int step)
{
    static const int BEHIND[][2] = {{-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    const div_t place = div(cell, work->owners->width);
    for (size_t i = 0; i < WH_COUNT(BEHIND); i++) {
        const int x = place.rem + step * BEHIND[i][0], y = place.quot + step * BEHIND[i][1];
        const float owner = wh_plane_at(work->owners, x, y);
        if (owner == 0)
            continue;
        const claimant *who = &work->claimants[(int)owner];
        const float cost = is_skin_of(work, (size_t)cell, owner) ? who->skin_cost : who->gap_cost;
        const float further =
            wh_plane_at(&work->distances, x, y) + (i % 2 ? cost / (float)WH_SQRT_HALF : cost);
        if (further < work->distances.values[cell] && further <= who->reach) {
            work->distances.values[cell] = further;
            work->owners->values[cell] = owner;
        }
    }
}

/* A chamfer distance transform, from the cells that have a distance. */
static void spread(spreading *work)
{
    const int area = work->owners->width * work->owners->height;
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        for (int i = 0; i < area; i++)
            relax(work, sweep % 2 ? area - 1 - i : i, sweep % 2 ? -1 : 1);
}

static void sow(spreading *work, whorl_point at, int owner)
{
    const int x = (int)at.x, y = (int)at.y;
    const wh_plane *skin = &work->field->skin;
    for (int row = wh_max(y - SEED_RADIUS, 0); row <= wh_min(y + SEED_RADIUS, skin->height - 1);
         row++) {
        for (int column = wh_max(x - SEED_RADIUS, 0);
             column <= wh_min(x + SEED_RADIUS, skin->width - 1); column++) {
            wh_plane_row(&work->distances, row)[column] =
                hypotf((float)(column - x), (float)(row - y));
            wh_plane_row(work->owners, row)[column] = (float)owner;
        }
    }
}

whorl_status wh_share_skin(const wh_field *field, const wh_cores *cores, wh_plane *owners,
                           whorl_error *error)
{
    const wh_plane *skin = &field->skin;
    spreading work = {.field = field, .owners = owners};
    WH_TRY(wh_plane_new(skin->width, skin->height, owners, error));
    WH_TRY(wh_plane_new(skin->width, skin->height, &work.distances, error));
    for (size_t i = 0; i < wh_plane_area(skin); i++)
        work.distances.values[i] = INFINITY;
    for (int i = 0; i < cores->count; i++) {
        sow(&work, cores->items[i].at, i + 1);
        work.claimants[i + 1] = claimant_of(field, &cores->items[i]);
    }
    spread(&work);

    for (size_t i = 0; i < wh_plane_area(skin); i++) {
        if (work.distances.values[i] > SEED_RADIUS && !is_skin_of(&work, i, owners->values[i]))
            owners->values[i] = 0;
        work.distances.values[i] = owners->values[i] > 0 ? 0 : INFINITY;
    }
    for (claimant *who = work.claimants + 1; who <= work.claimants + cores->count; who++)
        *who = (claimant){who->skin, who->faintest, INFINITY, 1, HALO};
    spread(&work);
    wh_plane_free(&work.distances);
    return WHORL_OK;
}

/* Whether skin that is not the patch's own lies within a crease's width above it. */
static bool lies_below_skin(const wh_plane *skin, whorl_point at, double angle)
{
    int gap = 0;
    for (int step = 0; gap <= WIDEST_CREASE && step < 2 * WH_FINGER_RADIUS; step++) {
        const int x = (int)floor(at.x + step * sin(angle)),
                  y = (int)floor(at.y - step * cos(angle));
        const bool on_skin =
            x >= 0 && y >= 0 && x < skin->width && y < skin->height && wh_plane_row(skin, y)[x] > 0;
        if (on_skin && (gap > 0 || step > WH_FINGER_RADIUS))
            return true;
        gap += !on_skin;
    }
    return false;
}

static bool may_be_joint(const wh_field *field, whorl_point at, double angle)
{
    return lies_below_skin(&field->faint_skin, at, angle) ||
           lies_below_skin(&field->faint_skin, at, angle - LEAN) ||
           lies_below_skin(&field->faint_skin, at, angle + LEAN);
}

static void add_patch(const wh_field *field, const int *cells, int count, double angle,
                      wh_cores *cores)
{
    whorl_point middle = {0.5, 0.5};
    for (int i = 0; i < count; i++) {
        const div_t place = div(cells[i], field->skin.width);
        middle.x += (double)place.rem / count;
        middle.y += (double)place.quot / count;
    }
    double spread = 0, ink = 0, contrast = 0;
    for (int i = 0; i < count; i++) {
        const div_t place = div(cells[i], field->skin.width);
        spread += pow(hypot(place.rem - middle.x, place.quot - middle.y), 2) / count;
        ink += field->ink.values[cells[i]] / count;
        contrast += field->contrast.values[cells[i]] / count;
    }
    if (spread > MOST_SPREAD * count || ink < LEAST_INK || cores->count == WH_MAX_CORES)
        return;
    cores->items[cores->count++] = (wh_core){
        .at = middle,
        .is_doubtful = count < SURE_PATCH || contrast < FAINTEST * field->usual_contrast ||
                       ink < SURE_INK || may_be_joint(field, middle, angle)};
}

whorl_status wh_add_patches(const wh_field *field, const wh_plane *owners, double angle,
                            wh_cores *cores, whorl_error *error)
{
    wh_plane unowned;
    WH_TRY(wh_plane_copy(&field->faint_skin, &unowned, error));
    const int area = unowned.width * unowned.height;
    for (int i = 0; i < area; i++)
        if (owners->values[i] > 0)
            unowned.values[i] = 0;
    bool *seen = calloc(wh_plane_area(&unowned), sizeof *seen), touches_edge = false;
    int *cells = malloc(wh_plane_area(&unowned) * sizeof *cells);
    const whorl_status status = seen && cells ? WHORL_OK : wh_fail_memory(error);
    for (int i = 0; status == WHORL_OK && i < area; i++) {
        const int count = unowned.values[i] > 0 && !seen[i]
                              ? wh_flood(&unowned, i, seen, cells, &touches_edge)
                              : 0;
        if (count >= LEAST_PATCH)
            add_patch(field, cells, count, angle, cores);
    }
    free(seen);
    free(cells);
    wh_plane_free(&unowned);
    return status;
}

whorl_outline wh_territory_outline(const wh_field *field, const wh_plane *owners, int core,
                                   const whorl_image *image)
{
    /* The outward normals of its sides, clockwise from the upper left. */
    static const int SIDES[WHORL_OUTLINE_CORNERS][2] = {{-1, -1}, {0, -1}, {1, -1}, {1, 0},
                                                        {1, 1},   {0, 1},  {-1, 1}, {-1, 0}};
    double reaches[WHORL_OUTLINE_CORNERS];
    for (int i = 0; i < WHORL_OUTLINE_CORNERS; i++)
        reaches[i] = -(owners->width + owners->height);
    for (int y = 0; y < owners->height; y++)
        for (int x = 0; x < owners->width; x++)
            for (int i = 0;
                 (int)wh_plane_row(owners, y)[x] == core + 1 && i < WHORL_OUTLINE_CORNERS; i++)
                reaches[i] = fmax(reaches[i], SIDES[i][0] * (x + (SIDES[i][0] > 0)) +
                                                  SIDES[i][1] * (y + (SIDES[i][1] > 0)));
    whorl_outline outline = {.corner_count = WHORL_OUTLINE_CORNERS};
    for (int i = 0; i < WHORL_OUTLINE_CORNERS; i++) {
        const int next = (i + 1) % WHORL_OUTLINE_CORNERS;
        const double x = reaches[i] * SIDES[next][1] - reaches[next] * SIDES[i][1];
        const double y = reaches[next] * SIDES[i][0] - reaches[i] * SIDES[next][0];
        outline.corners[i] = (whorl_point){round(fmin(fmax(x * field->cell.x, 0), image->width)),
                                           round(fmin(fmax(y * field->cell.y, 0), image->height))};
    }
    return outline;
}
