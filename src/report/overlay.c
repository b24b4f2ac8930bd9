/* A template drawn over its image. */
#include "base/error.h"
#include "image/image.h"
#include "report/view.h"

static const float MAX_SIDE = 4000;
static const float BLANK_MARGIN = 24;
static const float MARK_RADIUS = 4.5f;
static const float MIN_MARK_SCALE = 0.6f;
static const float FAINTEST = 0.3f;
static const float OUTLINE_PEN = 1.6f;

/* Told apart with any common kind of colour blindness. */
static const wh_colour OUTLINE = {0, 168, 120, 1};
static const wh_colour TYPE_COLOURS[] = {
    [WHORL_MINUTIA_UNKNOWN] = {150, 60, 190, 1},
    [WHORL_MINUTIA_ENDING] = {230, 60, 20, 1},
    [WHORL_MINUTIA_BIFURCATION] = {0, 105, 235, 1},
};

/* The fraction of ridge area around a cell, less a half: the outline runs where this is zero. */
static float area_level(const whorl_template *features, int column, int row)
{
    float level = -0.5f;
    for (int dy = -1; dy <= 1; dy++) {
        for (int dx = -1; dx <= 1; dx++) {
            const wh_map_cell *cell =
                wh_template_cell(features, (column + dx) * WH_MAP_CELL, (row + dy) * WH_MAP_CELL);
            level += cell && cell->quality ? 1.0f / 9 : 0;
        }
    }
    return level;
}

/* Marching squares, for the square between the centres of a cell and three of its neighbours. */
static void outline_square(const wh_view *view, int column, int row, float pen)
{
    static const int8_t dx[] = {0, 1, 1, 0, 0};
    static const int8_t dy[] = {0, 0, 1, 1, 0};
    wh_spot crossings[4];
    int count = 0;
    float from = area_level(view->print.features, column, row);
    for (int side = 0; side < 4; side++) {
        const float to =
            area_level(view->print.features, column + dx[side + 1], row + dy[side + 1]);
        if ((from < 0) != (to < 0)) {
            const float share = from / (from - to);
            const float x = (float)(column + dx[side]) + share * (float)(dx[side + 1] - dx[side]);
            const float y = (float)(row + dy[side]) + share * (float)(dy[side + 1] - dy[side]);
            crossings[count++] = wh_view_place(
                view, (wh_spot){(x + 0.5f) * WH_MAP_CELL - 0.5f, (y + 0.5f) * WH_MAP_CELL - 0.5f});
        }
        from = to;
    }
    for (int i = 0; i + 1 < count; i += 2)
        wh_canvas_line(&view->canvas, crossings[i], crossings[i + 1], pen, OUTLINE);
}

static void draw_features(const wh_view *view)
{
    const whorl_template *features = view->print.features;
    const float size = wh_maxf(view->scale, MIN_MARK_SCALE);
    for (int row = -1; row < features->map_rows; row++)
        for (int column = -1; column < features->map_columns; column++)
            outline_square(view, column, row, OUTLINE_PEN * size);
    for (int i = 0; i < features->minutia_count; i++) {
        const wh_minutia *minutia = &features->minutiae[i];
        wh_colour colour = TYPE_COLOURS[minutia->type];
        if (minutia->quality)
            colour.opacity = FAINTEST + (1 - FAINTEST) * (float)minutia->quality / WH_MAX_QUALITY;
        wh_view_draw_minutia(view, i, MARK_RADIUS * size, colour);
    }
}

static wh_spot blank_extent(const whorl_template *features)
{
    wh_spot extent = {(float)(features->source_width * (WHORL_PPI / features->source_ppi_x)),
                      (float)(features->source_height * (WHORL_PPI / features->source_ppi_y))};
    for (int i = 0; i < features->minutia_count; i++) {
        extent.x = wh_maxf(extent.x, (float)features->minutiae[i].x + BLANK_MARGIN);
        extent.y = wh_maxf(extent.y, (float)features->minutiae[i].y + BLANK_MARGIN);
    }
    return extent;
}

whorl_status whorl_draw_overlay(const whorl_image *image, const whorl_template *features,
                                const char *path, whorl_error *error)
{
    wh_view view = {.print = {.image = image, .features = features},
                    .anchor = {-0.5f, -0.5f},
                    .target = {-0.5f, -0.5f}};
    const wh_spot extent = image ? wh_image_extent(view.print) : blank_extent(features);
    const float own_scale = image ? (float)image->width / extent.x : 1;
    view.scale = wh_minf(own_scale, MAX_SIDE / wh_maxf(extent.x, extent.y));
    WH_TRY(wh_canvas_create(wh_max(wh_round(extent.x * view.scale), 1),
                            wh_max(wh_round(extent.y * view.scale), 1), WH_PAPER, &view.canvas,
                            error));
    const whorl_status status = wh_view_draw_ground(&view, error);
    draw_features(&view);
    return wh_save_canvas(&view.canvas, status, path, error);
}
