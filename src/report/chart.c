#include "report/chart.h"

#include "base/numeric.h"
#include "formats/output.h"

/* Coordinates are whole tenths of a pixel, so that no locale's decimal comma can get into them. */
enum {
    WIDTH = 6400,
    HEIGHT = 4800,
    LEFT = 760,
    RIGHT = WIDTH - 320,
    TOP = 800,
    BOTTOM = HEIGHT - 620,
    MOST_TICKS = 10,
};

#define CURVE_COLOUR "#1f5fa8"
#define QUIET_COLOUR "#666"

static double scaled(const wh_axis *axis, double value)
{
    return axis->logarithmic ? log10(value) : value;
}

static int position(const wh_axis *axis, double value, int from, int to)
{
    const double low = scaled(axis, axis->low);
    const double share = (scaled(axis, fmin(fmax(value, axis->low), axis->high)) - low) /
                         (scaled(axis, axis->high) - low);
    return from + (int)lround(share * (to - from));
}

static int x_of(const wh_chart *chart, double x)
{
    return position(&chart->x, x, LEFT, RIGHT);
}

static int y_of(const wh_chart *chart, double y)
{
    return position(&chart->y, y, BOTTOM, TOP);
}

static void draw_tick(wh_chart *chart, const wh_axis *axis, double value)
{
    const bool across = axis == &chart->x;
    const int x = across ? x_of(chart, value) : LEFT;
    const int y = across ? BOTTOM : y_of(chart, value);
    wh_write_text(&chart->svg,
                  "<path d='M%d %dL%d %d' stroke='#e2e2e2' stroke-width='10'/>\n"
                  "<text x='%d' y='%d' text-anchor='%s' fill='" QUIET_COLOUR "'>%.7g</text>\n",
                  x, y, across ? x : RIGHT, across ? TOP : y, across ? x : x - 80,
                  y + (across ? 200 : 45), across ? "middle" : "end", value);
}

/* 1, 2 or 5 times a power of ten. */
static int tick_step(double span)
{
    const int multiples[] = {1, 2, 5};
    for (int power = 1;; power *= 10)
        for (size_t i = 0; i < WH_COUNT(multiples); i++)
            if (span <= (double)multiples[i] * power * MOST_TICKS)
                return multiples[i] * power;
}

static void draw_ticks(wh_chart *chart, const wh_axis *axis)
{
    const int low = (int)lround(scaled(axis, axis->low));
    const int high = (int)lround(scaled(axis, axis->high));
    const int step = axis->logarithmic ? 1 : tick_step(high - low);
    for (int tick = low; tick <= high; tick += step - tick % step)
        draw_tick(chart, axis, axis->logarithmic ? pow(10, tick) : tick);
}

void wh_chart_begin(wh_chart *chart, const char *title, const char *subtitle)
{
    wh_writer *svg = &chart->svg;
    wh_write_text(svg,
                  "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' "
                  "viewBox='0 0 %d %d' font-family='sans-serif' font-size='130'>\n"
                  "<title>%s</title>\n<rect width='%d' height='%d' fill='white'/>\n",
                  WIDTH / 10, HEIGHT / 10, WIDTH, HEIGHT, title, WIDTH, HEIGHT);
    wh_write_text(svg, "<text x='%d' y='340' font-size='180' font-weight='bold'>%s</text>\n", LEFT,
                  title);
    wh_write_text(svg, "<text x='%d' y='570' fill='" QUIET_COLOUR "'>%s</text>\n", LEFT, subtitle);
    draw_ticks(chart, &chart->x);
    draw_ticks(chart, &chart->y);
    wh_write_text(
        svg, "<path d='M%d %dV%dH%d' fill='none' stroke='" QUIET_COLOUR "' stroke-width='10'/>\n",
        LEFT, TOP, BOTTOM, RIGHT);
    wh_write_text(svg, "<text x='%d' y='%d' text-anchor='middle'>%s</text>\n", (LEFT + RIGHT) / 2,
                  BOTTOM + 450, chart->x.title);
    wh_write_text(
        svg, "<text transform='translate(230 %d) rotate(-90)' text-anchor='middle'>%s</text>\n",
        (TOP + BOTTOM) / 2, chart->y.title);
}

void wh_chart_diagonal(wh_chart *chart)
{
    wh_write_text(
        &chart->svg,
        "<path d='M%d %dL%d %d' stroke='#aaa' stroke-width='10' stroke-dasharray='50 50'/>\n", LEFT,
        BOTTOM, RIGHT, TOP);
}

void wh_chart_begin_curve(wh_chart *chart)
{
    wh_write_text(&chart->svg, "<polyline fill='none' stroke='" CURVE_COLOUR
                               "' stroke-width='22' stroke-linejoin='round' points='");
}

void wh_chart_curve_to(wh_chart *chart, double x, double y)
{
    wh_write_text(&chart->svg, "%d,%d ", x_of(chart, x), y_of(chart, y));
}

void wh_chart_end_curve(wh_chart *chart)
{
    wh_write_text(&chart->svg, "'/>\n");
}

void wh_chart_mark(wh_chart *chart, double x, double y)
{
    wh_write_text(&chart->svg, "<circle cx='%d' cy='%d' r='45' fill='" CURVE_COLOUR "'/>\n",
                  x_of(chart, x), y_of(chart, y));
}

whorl_status wh_chart_save(wh_chart *chart, const char *path, whorl_error *error)
{
    wh_write_text(&chart->svg, "</svg>\n");
    return wh_save(&chart->svg, WHORL_OK, path, error);
}
