#include "formats/minutiae/xyt_markup.h"

#include "base/error.h"
#include "base/numeric.h"
#include "formats/minutiae/xyt_table.h"
#include "image/image.h"
#include "template/angle.h"

enum {
    MAX_READINGS = 4,
    /* In pixels at WHORL_PPI. */
    WINDOW_RADIUS = 16,
    SLOPE_REACH = 2,
};

/* Agreement is 1 for minutiae that all lie along the ridges, and about 0 by chance. The lead over
 * the next reading is in units of one over the root of their number, as chance varies. */
static const double LEAST_AGREEMENT = 0.45;
static const double LEAST_LEAD = 1;

typedef struct reading {
    bool m1;
    whorl_point scale; /* the image's pixels to one of the file's */
} reading;

static whorl_minutia as_read(whorl_minutia row, reading how, const whorl_image *image)
{
    row.x *= how.scale.x;
    row.y = how.m1 ? row.y * how.scale.y : image->height - row.y * how.scale.y;
    row.angle = wh_xyt_degrees(row.angle, how.m1);
    return row;
}

static int grey_at(const whorl_image *image, int x, int y)
{
    return image->pixels[(size_t)wh_clamp(y, 0, image->height - 1) * (size_t)image->width +
                         (size_t)wh_clamp(x, 0, image->width - 1)];
}

/* The cosine of twice the angle between a minutia and the ridges round it; 0 where it is blank. */
static double alignment(const whorl_image *image, whorl_minutia minutia)
{
    const double step = sqrt(image->ppi_x * image->ppi_y) / WHORL_PPI;
    const int reach = wh_max((int)lround(SLOPE_REACH * step), 1), side = wh_max(reach / 2, 1);
    double along_x = 0, diagonal = 0;
    for (int down = -WINDOW_RADIUS; down <= WINDOW_RADIUS; down++) {
        for (int across = -WINDOW_RADIUS; across <= WINDOW_RADIUS; across++) {
            const int x = (int)(minutia.x + across * step), y = (int)(minutia.y + down * step);
            double dx = 0, dy = 0;
            for (int k = -side; k <= side; k += side) {
                dx += grey_at(image, x + reach, y + k) - grey_at(image, x - reach, y + k);
                dy += grey_at(image, x + k, y + reach) - grey_at(image, x + k, y - reach);
            }
            /* Each slope counts alike, or one printed line would outweigh a faint mark. */
            const double strength = dx * dx + dy * dy + 1;
            along_x += (dy * dy - dx * dx) / strength;
            diagonal += 2 * dx * dy / strength;
        }
    }
    if (along_x == 0 && diagonal == 0)
        return 0;
    return cos(atan2(diagonal, along_x) - minutia.angle * WH_PI_DOUBLE / 90);
}

static double agreement(const whorl_minutia *rows, size_t count, reading how,
                        const whorl_image *image)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += alignment(image, as_read(rows[i], how, image));
    return sum / (double)count;
}

static bool fits(const whorl_minutia *rows, size_t count, whorl_point scale,
                 const whorl_image *image)
{
    for (size_t i = 0; i < count; i++)
        if ((rows[i].x - 1) * scale.x > image->width || (rows[i].y - 1) * scale.y > image->height)
            return false;
    return true;
}

/* At least one, with the usual reading first. */
static size_t list_readings(const whorl_minutia *rows, size_t count, wh_xyt_doubt doubt,
                            const whorl_image *image, reading *readings)
{
    const whorl_point usual = {image->ppi_x / WHORL_PPI, image->ppi_y / WHORL_PPI}, own = {1, 1};
    const bool usual_fits = fits(rows, count, usual, image);
    const bool own_fits = (usual.x != 1 || usual.y != 1) && fits(rows, count, own, image);
    size_t listed = 0;
    for (int m1 = doubt.m1; m1 <= (doubt.m1 || doubt.convention); m1++) {
        if (usual_fits || !own_fits)
            readings[listed++] = (reading){m1, usual};
        if (own_fits)
            readings[listed++] = (reading){m1, own};
    }
    return listed;
}

/* False if none stands out. */
static bool choose(const whorl_minutia *rows, size_t count, const whorl_image *image,
                   const reading *readings, size_t listed, reading *chosen)
{
    double best = -1, second = -1;
    for (size_t i = 0; i < listed; i++) {
        const double value = agreement(rows, count, readings[i], image);
        second = fmax(second, fmin(best, value));
        *chosen = value > best ? readings[i] : *chosen;
        best = fmax(best, value);
    }
    return best >= LEAST_AGREEMENT && (best - second) * sqrt((double)count) >= LEAST_LEAD;
}

whorl_status wh_xyt_lay_on_image(whorl_minutia *rows, size_t count, wh_xyt_doubt doubt,
                                 const whorl_image *image, whorl_print *print, whorl_error *error)
{
    reading readings[MAX_READINGS] = {0};
    const size_t listed = list_readings(rows, count, doubt, image, readings);
    reading chosen = readings[0];
    if (listed > 1 && !choose(rows, count, image, readings, listed, &chosen)) {
        if (doubt.convention)
            return wh_fail_either_convention(count, error);
        if (doubt.unit)
            return wh_fail(
                error, WHORL_ERR_FORMAT,
                "ambiguous: the ridges do not show whether it counts in the image's pixels "
                "or at %d ppi; give --from xyt for %d ppi, or mark the image in JSON or EFS",
                WHORL_PPI, WHORL_PPI);
        chosen = readings[0];
    }
    for (size_t i = 0; i < count; i++)
        rows[i] = as_read(rows[i], chosen, image);
    *print = (whorl_print){.minutiae = rows,
                           .minutia_count = count,
                           .width = image->width,
                           .height = image->height,
                           .ppi_x = image->ppi_x,
                           .ppi_y = image->ppi_y,
                           .impression = WHORL_IMPRESSION_UNKNOWN};
    return WHORL_OK;
}
