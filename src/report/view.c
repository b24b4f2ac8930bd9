#include "report/view.h"

#include "formats/image/png_encode.h"
#include "formats/output.h"
#include "image/grey.h"
#include "image/resample.h"

enum {
    OUTLIERS_ONE_IN = 200,
    MIN_GREY_RANGE = 48,
};

static const wh_colour INK = {28, 32, 40, 0.8f};
static const wh_colour FLOW = {190, 196, 206, 1};
static const float FLOW_DASH = 0.36f * WH_MAP_CELL; /* to either side of a cell's centre */

/* A minutia's mark, in radii of its ring. */
static const float TICK_END = 3;
static const float MARK_PEN = 0.4f;
static const float MARK_EDGE = 0.85f;
static const float EDGE_OPACITY = 0.85f;

typedef struct toned_image {
    const whorl_image *image;
    float darkness[WH_WHITE + 1];
} toned_image;

void wh_bounds_include(wh_bounds *box, wh_spot spot, float reach)
{
    *box = (wh_bounds){wh_minf(box->left, spot.x - reach), wh_minf(box->top, spot.y - reach),
                       wh_maxf(box->right, spot.x + reach), wh_maxf(box->bottom, spot.y + reach)};
}

wh_spot wh_step_from(wh_spot from, float radians, float length)
{
    return (wh_spot){from.x + length * cosf(radians), from.y - length * sinf(radians)};
}

static wh_spot transform(wh_spot spot, wh_spot from, wh_spot to, float cosine, float sine)
{
    const float dx = spot.x - from.x;
    const float dy = spot.y - from.y;
    return (wh_spot){to.x + cosine * dx + sine * dy, to.y - sine * dx + cosine * dy};
}

static wh_spot flip(const wh_view *view, wh_spot spot)
{
    return view->mirrored ? (wh_spot){2 * view->anchor.x - spot.x, spot.y} : spot;
}

static float place_direction(const wh_view *view, float radians)
{
    return (view->mirrored ? WH_PI - radians : radians) + view->turn;
}

wh_spot wh_view_place(const wh_view *view, wh_spot spot)
{
    return transform(flip(view, spot), view->anchor, view->target, view->scale * cosf(view->turn),
                     view->scale * sinf(view->turn));
}

wh_spot wh_view_source(const wh_view *view, wh_spot spot)
{
    return flip(view, transform(spot, view->target, view->anchor, cosf(view->turn) / view->scale,
                                -sinf(view->turn) / view->scale));
}

wh_spot wh_view_minutia(const wh_view *view, int number)
{
    const wh_minutia *minutia = &view->print.features->minutiae[number];
    return wh_view_place(view, (wh_spot){minutia->x, minutia->y});
}

float wh_view_direction(const wh_view *view, int number)
{
    return place_direction(view, wh_angle_radians(view->print.features->minutiae[number].angle));
}

/* An image read again may have lost the resolution given at extraction; its template has not. */
wh_spot wh_image_extent(whorl_pictured_print print)
{
    const whorl_image *image = print.image;
    const whorl_template *features = print.features;
    const bool source =
        image->width == features->source_width && image->height == features->source_height;
    return (wh_spot){
        (float)(image->width * WHORL_PPI / (source ? features->source_ppi_x : image->ppi_x)),
        (float)(image->height * WHORL_PPI / (source ? features->source_ppi_y : image->ppi_y)),
    };
}

/* Spreads the image's greys over the whole range, so that a dim mark shows its ridges. */
static void measure_tones(toned_image *toned)
{
    const size_t area = wh_image_area(toned->image);
    size_t counts[WH_WHITE + 1] = {0};
    for (size_t i = 0; i < area; i++)
        counts[toned->image->pixels[i]]++;
    int dark = 0;
    int light = WH_WHITE;
    for (size_t seen = 0; (seen += counts[dark]) <= area / OUTLIERS_ONE_IN;)
        dark++;
    for (size_t seen = 0; (seen += counts[light]) <= area / OUTLIERS_ONE_IN;)
        light--;
    const float range = (float)wh_max(light - dark, MIN_GREY_RANGE);
    for (int grey = 0; grey <= WH_WHITE; grey++)
        toned->darkness[grey] = wh_clampf((float)(light - grey) / range, 0, 1);
}

static float darkness_at(const toned_image *toned, int x, int y)
{
    const whorl_image *image = toned->image;
    if (x < 0 || y < 0 || x >= image->width || y >= image->height)
        return 0;
    return toned->darkness[image->pixels[y * image->width + x]];
}

static float darkness_between(const toned_image *toned, float x, float y)
{
    const int left = (int)floorf(x);
    const int top = (int)floorf(y);
    float sum = 0;
    for (int row = top; row <= top + 1; row++)
        for (int column = left; column <= left + 1; column++)
            sum += (1 - fabsf(x - (float)column)) * (1 - fabsf(y - (float)row)) *
                   darkness_at(toned, column, row);
    return sum;
}

static void paint_image(const wh_view *view, const whorl_image *image, wh_spot extent)
{
    toned_image toned = {.image = image};
    measure_tones(&toned);
    const float cosine = cosf(view->turn) / view->scale;
    const float sine = -sinf(view->turn) / view->scale;
    for (int y = 0; y < view->canvas.height; y++) {
        for (int x = 0; x < view->canvas.width; x++) {
            const wh_spot spot = flip(view, transform((wh_spot){(float)x, (float)y}, view->target,
                                                      view->anchor, cosine, sine));
            const float darkness =
                darkness_between(&toned, (spot.x + 0.5f) * (float)image->width / extent.x - 0.5f,
                                 (spot.y + 0.5f) * (float)image->height / extent.y - 0.5f);
            wh_canvas_blend(&view->canvas, x, y, INK, darkness);
        }
    }
}

/* An image finer than the canvas is shrunk first, or its ridges would alias. */
static whorl_status draw_image(const wh_view *view, whorl_error *error)
{
    const whorl_image *image = view->print.image;
    const wh_spot extent = wh_image_extent(view->print);
    const int width = wh_clamp(wh_round(extent.x * view->scale), 1, image->width);
    const int height = wh_clamp(wh_round(extent.y * view->scale), 1, image->height);
    whorl_image *shrunk = NULL;
    if (width < image->width || height < image->height)
        WH_TRY(wh_image_resample(image, width, height, &shrunk, error));
    paint_image(view, shrunk ? shrunk : image, extent);
    whorl_image_free(shrunk);
    return WHORL_OK;
}

bool wh_view_flow(const wh_view *view, int x, int y, float reach, wh_spot ends[2])
{
    const wh_map_cell *cell = wh_template_cell(view->print.features, x, y);
    if (!cell || cell->quality == 0)
        return false;
    const wh_spot centre = wh_view_place(view, (wh_spot){(float)x, (float)y});
    const float direction = place_direction(view, wh_angle_radians(cell->flow) / 2);
    ends[0] = wh_step_from(centre, direction, -reach);
    ends[1] = wh_step_from(centre, direction, reach);
    return true;
}

static void draw_flow(const wh_view *view)
{
    const whorl_template *features = view->print.features;
    const float dash = FLOW_DASH * view->scale;
    for (int y = WH_MAP_CELL / 2; y < features->map_rows * WH_MAP_CELL; y += WH_MAP_CELL) {
        for (int x = WH_MAP_CELL / 2; x < features->map_columns * WH_MAP_CELL; x += WH_MAP_CELL) {
            wh_spot ends[2];
            if (wh_view_flow(view, x, y, dash, ends))
                wh_canvas_line(&view->canvas, ends[0], ends[1], view->scale, FLOW);
        }
    }
}

whorl_status wh_view_draw_ground(const wh_view *view, whorl_error *error)
{
    if (view->print.image)
        return draw_image(view, error);
    draw_flow(view);
    return WHORL_OK;
}

void wh_view_draw_minutia(const wh_view *view, int number, float radius, wh_colour colour)
{
    const wh_spot centre = wh_view_minutia(view, number);
    const float direction = wh_view_direction(view, number);
    const wh_spot root = wh_step_from(centre, direction, radius);
    const wh_spot tip = wh_step_from(centre, direction, TICK_END * radius);
    wh_colour edge = WH_PAPER;
    edge.opacity = EDGE_OPACITY * colour.opacity;
    wh_canvas_circle(&view->canvas, centre, radius, MARK_EDGE * radius, edge);
    wh_canvas_line(&view->canvas, root, tip, MARK_EDGE * radius, edge);
    wh_canvas_circle(&view->canvas, centre, radius, MARK_PEN * radius, colour);
    wh_canvas_line(&view->canvas, root, tip, MARK_PEN * radius, colour);
}

whorl_status wh_save_canvas(wh_canvas *canvas, whorl_status drawn, const char *path,
                            whorl_error *error)
{
    const whorl_raster raster = {.samples = canvas->pixels,
                                 .stride = (size_t)canvas->width * WH_CANVAS_CHANNELS,
                                 .width = canvas->width,
                                 .height = canvas->height,
                                 .channels = WH_CANVAS_CHANNELS};
    wh_writer out = {0};
    const whorl_status encoded = drawn == WHORL_OK ? wh_png_encode(&raster, &out, error) : drawn;
    wh_canvas_free(canvas);
    return wh_save(&out, encoded, path, error);
}
