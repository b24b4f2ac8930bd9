/* Two prints side by side, framed so that paired minutiae lie at the same place in each panel. */
#include <stdio.h>

#include "base/error.h"
#include "image/stroke_font.h"
#include "report/pair_markers.h"

/* In canvas pixels. */
enum {
    MIN_PANEL_WIDTH = 560,
    MAX_PANEL_SIDE = 1000,
    GUTTER = 20,
    HEADLINE_BAND = 68,
    CAPTION_BAND = 48,
    HEADLINE_HEIGHT = 19,
    CAPTION_HEIGHT = 12,
};

static const float MAX_SCALE = 2;
static const float MARGIN = 40;        /* template pixels around the outermost minutiae */
static const float SURROUNDINGS = 250; /* template pixels shown, at most, beyond the pairs */

static const wh_colour BACKDROP = {24, 29, 39, 1};
static const wh_colour CAPTION = {170, 180, 198, 1};

typedef struct panel_size {
    int width, height;
} panel_size;

typedef struct caption {
    char text[96];
} caption;

/* What both panels must show, around their anchors: every minutia, unless it is far from the pairs
 * as on a palm. */
static wh_bounds find_subject(const wh_view views[WH_SIDES], const whorl_match *match)
{
    wh_bounds all = {0};
    wh_bounds near = {0};
    for (enum wh_side side = 0; side < WH_SIDES; side++) {
        const wh_view *view = &views[side];
        for (int i = 0; i < view->print.features->minutia_count; i++)
            wh_bounds_include(&all, wh_view_minutia(view, i), MARGIN);
        for (size_t i = 0; i < match->pair_count; i++)
            wh_bounds_include(&near, wh_view_minutia(view, wh_paired_minutia(match, i, side)),
                              SURROUNDINGS);
    }
    if (match->pair_count == 0)
        return all;
    return (wh_bounds){wh_maxf(all.left, near.left), wh_maxf(all.top, near.top),
                       wh_minf(all.right, near.right), wh_minf(all.bottom, near.bottom)};
}

static panel_size frame(wh_view views[WH_SIDES], const whorl_match *match)
{
    const wh_bounds subject = find_subject(views, match);
    const float width = subject.right - subject.left;
    const float height = subject.bottom - subject.top;
    const float scale = wh_minf(MAX_SCALE, MAX_PANEL_SIDE / wh_maxf(width, height));
    const panel_size panel = {wh_max(wh_round(width * scale), MIN_PANEL_WIDTH),
                              wh_max(wh_round(height * scale), 1)};
    for (enum wh_side side = 0; side < WH_SIDES; side++) {
        views[side].scale = scale;
        views[side].target = (wh_spot){
            ((float)panel.width - (subject.left + subject.right) * scale) / 2,
            -subject.top * scale,
        };
    }
    return panel;
}

static void draw_headline(const wh_canvas *canvas, const whorl_match *match)
{
    caption line;
    snprintf(line.text, sizeof line.text, "SCORE %.2f    %zu PAIRED MINUTIAE", match->score,
             match->pair_count);
    const float middle = HEADLINE_BAND / 2.0f;
    wh_canvas_text(canvas, (wh_spot){GUTTER + 1, middle}, line.text, HEADLINE_HEIGHT, WH_PAPER);
    snprintf(line.text, sizeof line.text, "ESTIMATED FALSE MATCH RATE %.2G", match->fmr);
    const float left = (float)(canvas->width - GUTTER) - wh_text_width(line.text, CAPTION_HEIGHT);
    wh_canvas_text(canvas, (wh_spot){left, middle}, line.text, CAPTION_HEIGHT, CAPTION);
}

static caption caption_of(const wh_view *view, enum wh_side side)
{
    caption line;
    const int length =
        snprintf(line.text, sizeof line.text, "%s    %d MINUTIAE%s%s",
                 side == WH_PROBE_SIDE ? "PROBE" : "PRINT", view->print.features->minutia_count,
                 view->print.image ? "" : "    NO IMAGE", view->mirrored ? "    MIRRORED" : "");
    const int degrees = wh_round(view->turn * 180 / WH_PI);
    if (degrees)
        snprintf(line.text + length, sizeof line.text - (size_t)length, "    TURNED %d* %s",
                 abs(degrees), degrees > 0 ? "LEFT" : "RIGHT");
    return line;
}

static whorl_status draw_panels(const wh_canvas *canvas, wh_view views[WH_SIDES], panel_size panel,
                                whorl_error *error)
{
    for (enum wh_side side = 0; side < WH_SIDES; side++) {
        wh_view *view = &views[side];
        const int left = GUTTER + (int)side * (panel.width + GUTTER);
        view->canvas = wh_canvas_window(canvas, left, HEADLINE_BAND, panel.width, panel.height);
        wh_canvas_fill(&view->canvas, WH_PAPER);
        WH_TRY(wh_view_draw_ground(view, error));
        const wh_spot start = {(float)left + 1, (float)canvas->height - CAPTION_BAND / 2.0f};
        wh_canvas_text(canvas, start, caption_of(view, side).text, CAPTION_HEIGHT, CAPTION);
    }
    return WHORL_OK;
}

whorl_status whorl_draw_match(whorl_pictured_print probe, whorl_pictured_print print,
                              const whorl_match *match, const char *path, whorl_error *error)
{
    wh_view views[WH_SIDES];
    WH_TRY(wh_align_views(probe, print, match, views, error));
    const panel_size panel = frame(views, match);
    wh_canvas canvas;
    WH_TRY(wh_canvas_create(WH_SIDES * (panel.width + GUTTER) + GUTTER,
                            HEADLINE_BAND + panel.height + CAPTION_BAND, BACKDROP, &canvas, error));
    draw_headline(&canvas, match);
    const whorl_status status = draw_panels(&canvas, views, panel, error);
    if (status == WHORL_OK)
        wh_draw_pair_markers(views, match);
    return wh_save_canvas(&canvas, status, path, error);
}
