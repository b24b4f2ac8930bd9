#include "extract/card/lines.h"

#include <stdlib.h>

#include "image/grey.h"
#include "whorl/template.h"

enum {
    FLANK = 3,         /* pixels from a line's middle to the paper beside it */
    HALF_RUN = 5,      /* a line is straight for at least this far each way */
    COARSE_STEPS = 90, /* each way */
    FINE_STEPS = 10,
};

static const float LEAST_DEPTH = 8; /* grey levels */

/* How much darker a pixel is than both sides. An edge has no depth. */
static float depth_at(const wh_plane *greys, int x, int y, int dx, int dy)
{
    return wh_minf(wh_plane_at(greys, x - FLANK * dx, y - FLANK * dy),
                   wh_plane_at(greys, x + FLANK * dx, y + FLANK * dy)) -
           wh_plane_row(greys, y)[x];
}

static int diagonal(const wh_plane *greys)
{
    return (int)hypot(greys->width, greys->height) + 2 * FLANK;
}

typedef struct projection {
    whorl_point *dots; /* from the sheet's middle */
    size_t count;
    float *profile;
    int length;
} projection;

/* Seen along the lines, their dots pile up in narrow peaks. */
static double sharpness(const projection *work, double angle)
{
    memset(work->profile, 0, (size_t)work->length * sizeof *work->profile);
    const double cosine = cos(angle), sine = sin(angle), middle = work->length / 2.0;
    for (const whorl_point *dot = work->dots; dot < work->dots + work->count; dot++) {
        const double place = dot->y * cosine - dot->x * sine + middle;
        const float share = (float)(place - (int)place);
        work->profile[(int)place] += 1 - share;
        work->profile[(int)place + 1] += share;
    }
    double sum = 0;
    for (int i = FLANK; i < work->length; i++)
        sum += wh_square(work->profile[i] - work->profile[i - FLANK]);
    return sum;
}

static double sharpest(const projection *work, double around, double step, int steps)
{
    double best = around, most = 0;
    for (int i = -steps; i <= steps; i++) {
        const double angle = around + i * step;
        const double score = sharpness(work, angle) + sharpness(work, angle + WH_PI_DOUBLE / 2);
        best = score > most ? angle : best;
        most = fmax(score, most);
    }
    return best;
}

whorl_status wh_find_skew(const wh_plane *greys, double *angle, whorl_error *error)
{
    projection work = {.dots = malloc(wh_plane_area(greys) * sizeof *work.dots),
                       .profile = malloc((size_t)diagonal(greys) * sizeof *work.profile),
                       .length = diagonal(greys)};
    const bool ready = work.dots && work.profile;
    for (int y = 0; ready && y < greys->height; y++)
        for (int x = 0; x < greys->width; x++)
            if (wh_maxf(depth_at(greys, x, y, 1, 0), depth_at(greys, x, y, 0, 1)) >= LEAST_DEPTH)
                work.dots[work.count++] =
                    (whorl_point){x - greys->width / 2.0, y - greys->height / 2.0};
    const double step = WH_PI_DOUBLE / 4 / COARSE_STEPS;
    if (ready)
        *angle =
            sharpest(&work, sharpest(&work, 0, step, COARSE_STEPS), step / FINE_STEPS, FINE_STEPS);
    free(work.dots);
    free(work.profile);
    return ready ? WHORL_OK : wh_fail_memory(error);
}

/* Beyond the image lies white, so that a line at its very edge is still found. */
static void straighten(const wh_plane *greys, double angle, wh_plane *straight)
{
    const double middle = (straight->width - 1) / 2.0, cosine = cos(angle), sine = sin(angle);
    for (int row = 0; row < straight->height; row++) {
        for (int column = 0; column < straight->width; column++) {
            const double across = column - middle, down = row - middle;
            const double x = across * cosine - down * sine + (greys->width - 1) / 2.0;
            const double y = across * sine + down * cosine + (greys->height - 1) / 2.0;
            const bool inside = x > -1 && y > -1 && x < greys->width && y < greys->height;
            wh_plane_row(straight, row)[column] =
                inside ? wh_plane_sample(greys, (float)x, (float)y) : WH_WHITE;
        }
    }
}

/* Marks the lines that run along (dx, dy). `smooth` is working room. */
static void mark(const wh_plane *straight, int dx, int dy, wh_plane *smooth, wh_plane *marks)
{
    for (int y = 0; y < straight->height; y++) {
        for (int x = 0; x < straight->width; x++) {
            float sum = 0;
            for (int i = -HALF_RUN; i <= HALF_RUN; i++)
                sum += wh_plane_at(straight, x + i * dx, y + i * dy);
            wh_plane_row(smooth, y)[x] = sum / (2 * HALF_RUN + 1);
        }
    }
    for (int y = 0; y < straight->height; y++)
        for (int x = 0; x < straight->width; x++)
            wh_plane_row(marks, y)[x] = depth_at(smooth, x, y, dy, dx) >= LEAST_DEPTH ? 1 : 0;
}

whorl_status wh_find_lines(const wh_plane *greys, double angle, wh_lines *lines, whorl_error *error)
{
    *lines = (wh_lines){0};
    const int side = diagonal(greys);
    wh_plane straight = {0}, smooth = {0};
    wh_plane *const planes[] = {&lines->level, &lines->upright, &straight, &smooth};
    whorl_status status = WHORL_OK;
    for (size_t i = 0; i < WH_COUNT(planes) && status == WHORL_OK; i++)
        status = wh_plane_new(side, side, planes[i], error);
    if (status == WHORL_OK) {
        straighten(greys, angle, &straight);
        mark(&straight, 1, 0, &smooth, &lines->level);
        mark(&straight, 0, 1, &smooth, &lines->upright);
    }
    wh_plane_free(&straight);
    wh_plane_free(&smooth);
    return status;
}

void wh_lines_free(wh_lines *lines)
{
    wh_plane_free(&lines->level);
    wh_plane_free(&lines->upright);
}
