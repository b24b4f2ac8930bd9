/* A chart of one curve, as SVG. Its texts are the library's own, and are not escaped. */
#ifndef WH_REPORT_CHART_H
#define WH_REPORT_CHART_H

#include "base/writer.h"

typedef struct wh_axis {
    const char *title;
    double low, high; /* values beyond these are drawn on the edge */
    bool logarithmic; /* labelled at powers of ten; otherwise at round whole numbers */
} wh_axis;

/* Starts zeroed, but for its axes. */
typedef struct wh_chart {
    wh_axis x, y;
    wh_writer svg;
} wh_chart;

void wh_chart_begin(wh_chart *chart, const char *title, const char *subtitle);

/* A dashed line from corner to corner. */
void wh_chart_diagonal(wh_chart *chart);

void wh_chart_begin_curve(wh_chart *chart);
void wh_chart_curve_to(wh_chart *chart, double x, double y);
void wh_chart_end_curve(wh_chart *chart);

void wh_chart_mark(wh_chart *chart, double x, double y);

/* Writes the file and releases the chart. */
whorl_status wh_chart_save(wh_chart *chart, const char *path, whorl_error *error);

#endif
