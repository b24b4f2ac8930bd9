#include "report/svg_figure.h"

#include <stdlib.h>

#include "formats/image/png_encode.h"
#include "image/resample.h"
#include "report/html.h"

/* A figure is printed about 88 mm wide. */
enum {
    FEW_PAIRS = 8, /* below this, the pairs alone would frame too little of the prints */
    WIDTH = 520,
    HEIGHT = 580,
    INSET = 34,       /* room for a badge beyond the outermost pair */
    FLOW_SPACING = 8, /* at least */
    BAR_INSET = 12,
    MIN_BAR = 55,
};

static const float MAX_SCALE = 1.75f; /* a figure then spans 15 mm of skin */
static const float MAX_DETAIL = 2;    /* image pixels to a unit: 300 to the printed inch */
static const float TICK_END = 2.8f;   /* in radii of a minutia's ring */
static const float FLOW_DASH = 0.36f; /* of the spacing, to either side */
static const float PIXELS_PER_MM = WHORL_PPI / 25.4f;
static const wh_bounds NOTHING = {INFINITY, INFINITY, -INFINITY, -INFINITY};

/* `box` is what the view shows at a scale of 1. */
static void fit(wh_view *view, wh_bounds box, float inset)
{
    view->scale =
        wh_minf(MAX_SCALE, wh_minf((WIDTH - 2 * inset) / wh_maxf(box.right - box.left, 1),
                                   (HEIGHT - 2 * inset) / wh_maxf(box.bottom - box.top, 1)));
    view->target = (wh_spot){(WIDTH - (box.left + box.right) * view->scale) / 2,
                             (HEIGHT - (box.top + box.bottom) * view->scale) / 2};
}

static void include_minutiae(wh_bounds *box, const wh_view *view)
{
    for (int i = 0; i < view->print.features->minutia_count; i++)
        wh_bounds_include(box, wh_view_minutia(view, i), 0);
}

void wh_figure_frame(wh_view views[WH_SIDES], const whorl_match *match)
{
    wh_bounds box = NOTHING;
    for (enum wh_side side = 0; side < WH_SIDES; side++) {
        for (size_t i = 0; i < match->pair_count; i++)
            wh_bounds_include(&box,
                              wh_view_minutia(&views[side], wh_paired_minutia(match, i, side)), 0);
        if (match->pair_count < FEW_PAIRS)
            include_minutiae(&box, &views[side]);
    }
    for (enum wh_side side = 0; side < WH_SIDES; side++)
        fit(&views[side], box, INSET);
}

/* The part of the template that the figure shows. */
static wh_bounds field_of(const wh_view *view)
{
    const wh_spot corners[] = {{0, 0}, {WIDTH, 0}, {0, HEIGHT}, {WIDTH, HEIGHT}};
    wh_bounds field = NOTHING;
    for (size_t i = 0; i < WH_COUNT(corners); i++)
        wh_bounds_include(&field, wh_view_source(view, corners[i]), 1);
    return field;
}

/* Template pixels to one of the source's. */
static wh_spot pitch_of(whorl_pictured_print print)
{
    return (wh_spot){(float)(WHORL_PPI / print.features->source_ppi_x),
                     (float)(WHORL_PPI / print.features->source_ppi_y)};
}

/* Where a corner of one of the image's pixels lies. A template's points are pixels' centres. */
static wh_spot place_corner(const wh_view *view, wh_spot pitch, int x, int y)
{
    return wh_view_place(view, (wh_spot){(float)x * pitch.x - 0.5f, (float)y * pitch.y - 0.5f});
}

static whorl_status write_png(wh_writer *out, const whorl_image *image, whorl_error *error)
{
    const whorl_raster raster = {.samples = (void *)image->pixels,
                                 .stride = (size_t)image->width,
                                 .width = image->width,
                                 .height = image->height,
                                 .channels = 1};
    wh_writer png = {0};
    whorl_status status = wh_png_encode(&raster, &png, error);
    if (status == WHORL_OK && png.failed)
        status = wh_fail_memory(error);
    if (status == WHORL_OK)
        wh_html_base64(out, png.data, png.size);
    wh_writer_discard(&png);
    return status;
}

/* Only the part that shows is embedded, and no finer than it can be printed. */
static whorl_status write_image(wh_writer *out, const wh_view *view, whorl_error *error)
{
    const whorl_image *image = view->print.image;
    const wh_spot extent = wh_image_extent(view->print);
    const wh_spot pitch = {extent.x / (float)image->width, extent.y / (float)image->height};
    const wh_bounds field = field_of(view);
    const int left = wh_clamp(wh_round(field.left / pitch.x), 0, image->width - 1);
    const int top = wh_clamp(wh_round(field.top / pitch.y), 0, image->height - 1);
    const int width = wh_clamp(wh_round(field.right / pitch.x) + 1 - left, 1, image->width - left);
    const int height = wh_clamp(wh_round(field.bottom / pitch.y) + 1 - top, 1, image->height - top);

    const wh_spot origin = place_corner(view, pitch, left, top);
    const wh_spot across = place_corner(view, pitch, left + width, top);
    const wh_spot down = place_corner(view, pitch, left, top + height);
    wh_write_text(out,
                  "<image width='%d' height='%d' preserveAspectRatio='none'"
                  " transform='matrix(%.5f %.5f %.5f %.5f %.2f %.2f)' href='data:image/png;base64,",
                  width, height, (across.x - origin.x) / (float)width,
                  (across.y - origin.y) / (float)width, (down.x - origin.x) / (float)height,
                  (down.y - origin.y) / (float)height, origin.x, origin.y);

    const float detail = view->scale * MAX_DETAIL;
    const int columns = wh_clamp(wh_round((float)width * pitch.x * detail), 1, width);
    const int rows = wh_clamp(wh_round((float)height * pitch.y * detail), 1, height);
    whorl_image *part, *shrunk = NULL;
    WH_TRY(whorl_image_create(image->pixels + (size_t)top * (size_t)image->width + left, width,
                              height, (size_t)image->width, WHORL_PPI, &part, error));
    whorl_status status = WHORL_OK;
    if (columns < width || rows < height)
        status = wh_image_resample(part, columns, rows, &shrunk, error);
    if (status == WHORL_OK)
        status = write_png(out, shrunk ? shrunk : part, error);
    whorl_image_free(shrunk);
    whorl_image_free(part);
    wh_write_text(out, "'/>");
    return status;
}

static bool is_on_figure(wh_spot spot)
{
    return spot.x >= 0 && spot.x <= WIDTH && spot.y >= 0 && spot.y <= HEIGHT;
}

static void write_flow(wh_writer *out, const wh_view *view)
{
    const whorl_template *features = view->print.features;
    const int step = WH_MAP_CELL * (int)ceilf(FLOW_SPACING / (WH_MAP_CELL * view->scale));
    const float reach = FLOW_DASH * (float)step * view->scale;
    wh_spot ends[2];
    wh_write_text(out, "<path class='flow' d='M0 0");
    for (int y = WH_MAP_CELL / 2; y < features->map_rows * WH_MAP_CELL; y += step)
        for (int x = WH_MAP_CELL / 2; x < features->map_columns * WH_MAP_CELL; x += step)
            if (wh_view_flow(view, x, y, reach, ends) && is_on_figure(ends[0]))
                wh_write_text(out, "M%.1f %.1fL%.1f %.1f", ends[0].x, ends[0].y, ends[1].x,
                              ends[1].y);
    wh_write_text(out, "'/>");
}

static void begin_figure(wh_writer *out, const char *label)
{
    wh_write_text(out, "<svg viewBox='0 0 %d %d' role='img' aria-label='%s'>\n", WIDTH, HEIGHT,
                  label);
}

static whorl_status write_ground(wh_writer *out, const wh_view *view, const char *id,
                                 whorl_error *error)
{
    wh_write_text(out, "<g id='%s'>", id);
    if (view->print.image)
        WH_TRY(write_image(out, view, error));
    else
        write_flow(out, view);
    wh_write_text(out, "</g>\n");
    return WHORL_OK;
}

/* The figure ends with a scale bar. */
static void end_figure(wh_writer *out, const wh_view *view)
{
    static const int MILLIMETRES[] = {2, 5, 10, 20, 50, 100, 200, 500};
    const float unit = PIXELS_PER_MM * view->scale;
    size_t i = 0;
    while (i + 1 < WH_COUNT(MILLIMETRES) && (float)MILLIMETRES[i] * unit < MIN_BAR)
        i++;
    const float length = (float)MILLIMETRES[i] * unit;
    wh_write_text(out,
                  "<g class='bar' transform='translate(%d %d)'>"
                  "<rect x='-6' y='-22' width='%.1f' height='28'/><path d='M0 -5V0H%.1fV-5'/>"
                  "<text x='%.1f' y='-7'>%d mm</text></g>\n</svg>",
                  BAR_INSET, HEIGHT - BAR_INSET, length + 12, length, length / 2, MILLIMETRES[i]);
}

static void write_minutia(wh_writer *out, const wh_view *view, int number, float radius)
{
    const wh_spot centre = wh_view_minutia(view, number);
    if (!is_on_figure(centre))
        return;
    const float direction = wh_view_direction(view, number);
    const wh_spot root = wh_step_from(centre, direction, radius);
    const wh_spot tip = wh_step_from(centre, direction, TICK_END * radius);
    wh_write_text(out, "<circle cx='%.1f' cy='%.1f' r='%.1f'/><path d='M%.1f %.1fL%.1f %.1f'/>\n",
                  centre.x, centre.y, radius, root.x, root.y, tip.x, tip.y);
}

/* Marks are drawn twice: in white, to part them from the ridges, and then in their `kind`'s colour.
 */
static void write_minutiae(wh_writer *out, const wh_view *view, const bool *paired, bool wanted,
                           const char *ground)
{
    const char *kind = wanted ? "paired" : "unpaired";
    wh_write_text(out, "<g class='edge'><g id='%s-%s'>\n", ground, kind);
    for (int i = 0; i < view->print.features->minutia_count; i++)
        if ((paired && paired[i]) == wanted)
            write_minutia(out, view, i, wanted ? WH_PAIRED_RADIUS : WH_UNPAIRED_RADIUS);
    wh_write_text(out, "</g></g><use class='%s' href='#%s-%s'/>\n", kind, ground, kind);
}

static const char *const SIDES[] = {[WH_PROBE_SIDE] = "latent", [WH_PRINT_SIDE] = "candidate"};

whorl_status wh_figure_paired(wh_writer *out, const wh_view views[WH_SIDES],
                              const whorl_match *match, enum wh_side side, const char *id,
                              whorl_error *error)
{
    const wh_view *view = &views[side];
    begin_figure(out, SIDES[side]);
    WH_TRY(write_ground(out, view, id, error));
    bool paired[WHORL_MAX_MINUTIAE] = {0};
    for (size_t i = 0; i < match->pair_count; i++)
        paired[wh_paired_minutia(match, i, side)] = true;
    write_minutiae(out, view, paired, false, id);
    write_minutiae(out, view, paired, true, id);
    wh_badge_plan plan;
    wh_plan_badges(views, match, &plan);
    for (int i = 0; i < plan.count; i++)
        wh_write_text(out,
                      "<g class='badge%s' transform='translate(%.1f %.1f)'><circle r='%.1f'/>"
                      "<text>%d</text></g>\n",
                      i + 1 < 100 ? "" : " long", plan.marks[side][i].x + plan.offsets[i].x,
                      plan.marks[side][i].y + plan.offsets[i].y, WH_BADGE_RADIUS, i + 1);
    end_figure(out, view);
    return WHORL_OK;
}

whorl_status wh_figure_marked(wh_writer *out, const wh_view views[WH_SIDES],
                              const whorl_match *match, enum wh_side side, whorl_error *error)
{
    return wh_figure_paired(out, views, match, side, SIDES[side], error);
}

void wh_figure_pose(wh_writer *out, const wh_view *view)
{
    if (view->mirrored)
        wh_write_text(out, " · <strong>mirrored left to right</strong>");
    const int degrees = wh_round(view->turn * 180 / WH_PI);
    if (degrees)
        wh_write_text(out, " · turned %d° %s", abs(degrees),
                      degrees > 0 ? "counter-clockwise" : "clockwise");
}

void wh_figure_bare(wh_writer *out, const wh_view *view, enum wh_side side)
{
    begin_figure(out, SIDES[side]);
    wh_write_text(out, "<use href='#%s'/>\n", SIDES[side]);
    end_figure(out, view);
}

static wh_spot corner_of(const wh_view *view, const whorl_region *region, size_t number)
{
    const wh_spot pitch = pitch_of(view->print);
    return wh_view_place(view, (wh_spot){(float)region->corners[number].x * pitch.x,
                                         (float)region->corners[number].y * pitch.y});
}

static void write_region(wh_writer *out, const wh_view *view, const whorl_region *region,
                         const char *id)
{
    wh_write_text(out, "<g class='edge'><polygon id='%s-region' points='", id);
    for (size_t i = 0; i < region->corner_count; i++) {
        const wh_spot corner = corner_of(view, region, i);
        wh_write_text(out, "%.1f,%.1f ", corner.x, corner.y);
    }
    wh_write_text(out, "'/></g><use class='region' href='#%s-region'/>\n", id);
}

static whorl_status write_unturned(wh_writer *out, whorl_pictured_print print,
                                   const whorl_region *region, bool whole, const char *id,
                                   whorl_error *error)
{
    wh_view view = {.print = print, .scale = 1};
    wh_bounds box = NOTHING;
    include_minutiae(&box, &view);
    for (size_t i = 0; !whole && i < region->corner_count; i++)
        wh_bounds_include(&box, corner_of(&view, region, i), 0);
    if (whole && print.image) {
        wh_bounds_include(&box, (wh_spot){0, 0}, 0);
        wh_bounds_include(&box, wh_image_extent(print), 0);
    }
    fit(&view, box, whole && print.image ? 0 : INSET);
    begin_figure(out, whole ? "the whole latent" : "the mark");
    WH_TRY(write_ground(out, &view, id, error));
    if (region->corner_count)
        write_region(out, &view, region, id);
    write_minutiae(out, &view, NULL, false, id);
    end_figure(out, &view);
    return WHORL_OK;
}

whorl_status wh_figure_whole(wh_writer *out, whorl_pictured_print print, const whorl_region *region,
                             whorl_error *error)
{
    return write_unturned(out, print, region, true, "whole", error);
}

whorl_status wh_figure_region(wh_writer *out, whorl_pictured_print print,
                              const whorl_region *region, const char *id, whorl_error *error)
{
    return write_unturned(out, print, region, region->corner_count == 0, id, error);
}
