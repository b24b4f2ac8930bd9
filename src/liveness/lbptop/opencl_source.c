#include "liveness/lbptop/opencl_source.h"
#include "os/embedded.h"

#include <inttypes.h>

extern const wh_embedded_file wh_lbp_kernel_file[];

enum {
    /* With the largest tile, these fit the 32 KiB of local memory that every device has. */
    MAX_LOCAL_BINS = 4096
};

static void define(wh_writer *text, const char *name, int value)
{
    wh_write_text(text, "#define %s %d\n", name, value);
}

static int step_in_tile(const wh_lbp_plan *plan, wh_lbp_offset offset)
{
    const int span_x = WH_LBP_TILE_X + 2 * plan->options.radius_x;
    const int span_y = WH_LBP_TILE_Y + 2 * plan->options.radius_y;
    return (offset.t * span_y + offset.y) * span_x + offset.x;
}

static void write_neighbour(wh_writer *text, const wh_lbp_plan *plan,
                            const wh_lbp_neighbour *neighbour, int bit)
{
    if (neighbour->reach == WH_LBP_ON_PIXEL) {
        wh_write_text(text, " ON_PIXEL(%d, %d)", bit, step_in_tile(plan, neighbour->corners[0]));
        return;
    }
    const bool diagonal = neighbour->reach == WH_LBP_DIAGONAL;
    wh_write_text(text, " %s(%d", diagonal ? "DIAGONAL" : "OBLIQUE", bit);
    for (int i = 0; i < WH_LBP_CORNERS; i++)
        wh_write_text(text, ", %d", step_in_tile(plan, neighbour->corners[i]));
    for (int i = 0; i < WH_LBP_CORNERS; i++)
        wh_write_text(text, ", %" PRId64,
                      diagonal ? neighbour->short_weights[i] : neighbour->weights[i]);
    wh_write_text(text, ")");
}

static void write_planes(wh_writer *text, const wh_lbp_plan *plan)
{
    size_t start = 0;
    wh_write_text(text, "#define COUNT_EACH_PLANE");
    for (int plane = 0; plane < WHORL_LBP_PLANES; plane++) {
        const wh_lbp_circle *circle = &plan->circles[plane];
        if (plan->bins[plane] == 0)
            continue;
        wh_write_text(text, " \\\n    COUNT(%zu, %d,", start, circle->points);
        for (int p = 0; p < circle->points; p++)
            write_neighbour(text, plan, &circle->neighbours[p], p);
        wh_write_text(text, ")");
        start += plan->bins[plane];
    }
    wh_write_text(text, "\n");
    define(text, "LOCAL_BINS", start <= MAX_LOCAL_BINS ? (int)start : 0);
}

void wh_lbp_source(const wh_lbp_plan *plan, wh_writer *text)
{
    define(text, "TILE_X", WH_LBP_TILE_X);
    define(text, "TILE_Y", WH_LBP_TILE_Y);
    define(text, "RADIUS_X", plan->options.radius_x);
    define(text, "RADIUS_Y", plan->options.radius_y);
    define(text, "RADIUS_T", plan->before);
    define(text, "PLAIN", WHORL_LBP_PLAIN);
    define(text, "ROTATION_INVARIANT", WHORL_LBP_ROTATION_INVARIANT);
    define(text, "TABLE", WHORL_LBP_TABLE);
    define(text, "CODES", (int)plan->options.codes);
    write_planes(text, plan);
    wh_write_bytes(text, wh_lbp_kernel_file->data, wh_lbp_kernel_file->size + 1);
}
