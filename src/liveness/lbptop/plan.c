#include "liveness/lbptop/plan.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"

enum {
    DEFAULT_POINTS = 8,
    ALL_PLANES = (1 << WHORL_LBP_PLANES) - 1,
};

static int or_default(int value, int fallback)
{
    return value ? value : fallback;
}

static int larger_radius(const whorl_lbptop_options *options)
{
    return options->radius_x > options->radius_y ? options->radius_x : options->radius_y;
}

static whorl_lbptop_options with_defaults(const whorl_lbptop_options *given)
{
    whorl_lbptop_options options = given ? *given : (whorl_lbptop_options){0};
    options.radius_x = or_default(options.radius_x, 1);
    options.radius_y = or_default(options.radius_y, 1);
    options.radius_t = or_default(options.radius_t, 1);
    for (int plane = 0; plane < WHORL_LBP_PLANES; plane++)
        options.points[plane] = or_default(options.points[plane], DEFAULT_POINTS);
    options.border = or_default(options.border, larger_radius(&options));
    options.time_border = or_default(options.time_border, options.radius_t);
    options.planes = options.planes ? options.planes : ALL_PLANES;
    return options;
}

static whorl_status check_range(const char *name, int value, int least, int most,
                                whorl_error *error)
{
    if (value >= least && value <= most)
        return WHORL_OK;
    return wh_fail(error, WHORL_ERR_ARGUMENT, "the %s must be from %d to %d, not %d", name, least,
                   most, value);
}

static size_t table_bins(const whorl_lbp_table *table)
{
    uint32_t last = 0;
    for (size_t code = 0; code < table->code_count; code++)
        last = table->bin_of[code] > last ? table->bin_of[code] : last;
    return (size_t)last + 1;
}

static whorl_status check_plane(const whorl_lbptop_options *options, int plane, whorl_error *error)
{
    const int points = options->points[plane];
    if (points != 4 && points != 8 && points != 16 && points != WHORL_LBP_MAX_POINTS)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "a plane has 4, 8, 16 or 24 points, not %d",
                       points);
    if (options->codes != WHORL_LBP_TABLE)
        return WHORL_OK;
    const size_t code_count = options->table.bin_of ? options->table.code_count : 0;
    if (code_count != (size_t)1 << points)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "the table has %zu codes, but %d points make %zu",
                       code_count, points, (size_t)1 << points);
    if (table_bins(&options->table) > (size_t)1 << WHORL_LBP_MAX_POINTS)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "a table's bins must be below %d",
                       1 << WHORL_LBP_MAX_POINTS);
    return WHORL_OK;
}

whorl_status whorl_lbptop_check(const whorl_lbptop_options *options, whorl_error *error)
{
    const whorl_lbptop_options full = with_defaults(options);
    WH_TRY(check_range("x radius", full.radius_x, 1, WHORL_LBP_MAX_RADIUS, error));
    WH_TRY(check_range("y radius", full.radius_y, 1, WHORL_LBP_MAX_RADIUS, error));
    WH_TRY(check_range("time radius", full.radius_t, 1, WHORL_LBP_MAX_RADIUS, error));
    WH_TRY(check_range("border", full.border, larger_radius(&full), WHORL_LBP_MAX_SIDE, error));
    if (full.time_border != WHORL_LBP_EVERY_FRAME || full.planes != 1U << WHORL_LBP_XY)
        WH_TRY(check_range("time border", full.time_border, full.radius_t,
                           WHORL_LBP_MAX_TIME_BORDER, error));
    WH_TRY(check_range("sampling", (int)full.sampling, 0, WHORL_LBP_NEAREST, error));
    WH_TRY(check_range("kind of codes", (int)full.codes, 0, WHORL_LBP_TABLE, error));
    WH_TRY(check_range("set of planes", (int)full.planes, 1, ALL_PLANES, error));
    for (int plane = 0; plane < WHORL_LBP_PLANES; plane++)
        if (full.planes >> plane & 1)
            WH_TRY(check_plane(&full, plane, error));
    if (full.device == WHORL_DEVICE_CUDA)
        return wh_fail(error, WHORL_ERR_DEVICE, "LBP-TOP reaches a GPU through OpenCL, not CUDA");
    return WHORL_OK;
}

static size_t bin_count(const whorl_lbptop_options *options, size_t points)
{
    switch (options->codes) {
    case WHORL_LBP_UNIFORM:
        return points * (points - 1) + 3;
    case WHORL_LBP_ROTATION_INVARIANT:
        return points + 2;
    case WHORL_LBP_TABLE:
        return table_bins(&options->table);
    default:
        return (size_t)1 << points;
    }
}

static whorl_status check_size(int width, int height, int border, whorl_error *error)
{
    if (width > WHORL_LBP_MAX_SIDE || height > WHORL_LBP_MAX_SIDE)
        return wh_fail(error, WHORL_ERR_LIMIT, "frames of %d x %d are over the limit of %d a side",
                       width, height, WHORL_LBP_MAX_SIDE);
    if (width <= 2 * border || height <= 2 * border)
        return wh_fail(error, WHORL_ERR_POOR, "a border of %d leaves nothing of frames of %d x %d",
                       border, width, height);
    return WHORL_OK;
}

whorl_status wh_lbp_plan_make(int width, int height, const whorl_lbptop_options *options,
                              wh_lbp_plan *plan, whorl_error *error)
{
    const whorl_lbptop_options full = with_defaults(options);
    *plan = (wh_lbp_plan){.options = full, .width = width, .height = height};
    plan->options.table = (whorl_lbp_table){0};
    WH_TRY(whorl_lbptop_check(&full, error));
    WH_TRY(check_size(width, height, full.border, error));
    plan->columns = width - 2 * full.border;
    plan->rows = height - 2 * full.border;
    if (full.time_border == WHORL_LBP_EVERY_FRAME)
        plan->options.time_border = 0;
    plan->before = full.planes == 1U << WHORL_LBP_XY ? 0 : full.radius_t;
    plan->after = plan->options.time_border;
    for (int plane = 0; plane < WHORL_LBP_PLANES; plane++) {
        if (full.planes >> plane & 1) {
            plan->bins[plane] = bin_count(&full, (size_t)full.points[plane]);
            wh_lbp_circle_lay(&full, (whorl_lbp_plane)plane, &plan->circles[plane]);
        }
    }
    if (full.codes != WHORL_LBP_TABLE)
        return WHORL_OK;
    const size_t size = full.table.code_count * sizeof *full.table.bin_of;
    plan->options.table = (whorl_lbp_table){malloc(size), full.table.code_count};
    if (!plan->options.table.bin_of)
        return wh_fail_memory(error);
    memcpy(plan->options.table.bin_of, full.table.bin_of, size);
    return WHORL_OK;
}

void wh_lbp_plan_free(wh_lbp_plan *plan)
{
    whorl_lbp_table_free(&plan->options.table);
}

void wh_lbp_pack(const wh_lbp_plan *plan, const uint8_t *pixels, size_t stride, uint8_t *packed)
{
    const size_t width = (size_t)plan->width, height = (size_t)plan->height;
    if (stride == width)
        memcpy(packed, pixels, width * height);
    else
        for (size_t y = 0; y < height; y++)
            memcpy(packed + y * width, pixels + y * stride, width);
}
