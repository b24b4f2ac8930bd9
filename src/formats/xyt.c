/* NBIS .xyt: a line of "x y angle [quality]" for each minutia, at 500 ppi. In NBIS's own convention
 * y grows upward, and angles point the opposite way from Whorl's. In the M1 convention both are as
 * in ANSI 378, with angles in steps of two degrees. A file does not say which it follows. */
#include <stdlib.h>

#include "base/numeric.h"
#include "formats/input.h"
#include "formats/xyt_table.h"
#include "template/angle.h"

#define M1_OR_NBIS                                                                                 \
    "give --from xyt-m1 (top-left origin, half angles) or --from xyt (bottom-left origin, "        \
    "degrees)"

enum {
    M1_TURN = 180,
    /* A small mark's minutiae may all point one way. From these counts on, that is worth a note,
     * and then no accident. */
    DOUBTFUL_COUNT = 8,
    AMBIGUOUS_COUNT = 25,
};

/* The file gives no size, so the page is the one with the minutiae in its middle. */
static whorl_print place_on_page(whorl_minutia *minutiae, size_t count, bool upward)
{
    whorl_minutia low = minutiae[0];
    whorl_minutia high = minutiae[0];
    for (size_t i = 1; i < count; i++) {
        low = (whorl_minutia){.x = fmin(low.x, minutiae[i].x), .y = fmin(low.y, minutiae[i].y)};
        high = (whorl_minutia){.x = fmax(high.x, minutiae[i].x), .y = fmax(high.y, minutiae[i].y)};
    }
    const double shift_x = fmax(-low.x, 0);
    const double shift_y = fmax(-low.y, 0);
    const int height = (int)ceil(low.y + high.y + 2 * shift_y);
    for (size_t i = 0; i < count; i++) {
        minutiae[i].x += shift_x;
        minutiae[i].y = upward ? height - (minutiae[i].y + shift_y) : minutiae[i].y + shift_y;
    }
    return (whorl_print){
        .minutiae = minutiae,
        .minutia_count = count,
        .width = (int)ceil(low.x + high.x + 2 * shift_x),
        .height = height,
        .ppi_x = WHORL_PPI,
        .ppi_y = WHORL_PPI,
        .impression = WHORL_IMPRESSION_UNKNOWN,
    };
}

/* Programs that ignore resolution write the image's own pixels, which shows when the minutiae would
 * not fit on it at 500 ppi. */
static whorl_print place_on_image(whorl_minutia *minutiae, size_t count, bool upward,
                                  const whorl_image *image)
{
    whorl_point scale = {image->ppi_x / WHORL_PPI, image->ppi_y / WHORL_PPI};
    for (size_t i = 0; i < count; i++)
        if ((minutiae[i].x - 1) * scale.x > image->width ||
            (minutiae[i].y - 1) * scale.y > image->height)
            scale = (whorl_point){fmin(scale.x, 1), fmin(scale.y, 1)};
    for (size_t i = 0; i < count; i++) {
        minutiae[i].x *= scale.x;
        minutiae[i].y = upward ? image->height - minutiae[i].y * scale.y : minutiae[i].y * scale.y;
    }
    return (whorl_print){
        .minutiae = minutiae,
        .minutia_count = count,
        .width = image->width,
        .height = image->height,
        .ppi_x = image->ppi_x,
        .ppi_y = image->ppi_y,
        .impression = WHORL_IMPRESSION_UNKNOWN,
    };
}

static bool is_m1_angle(double stored)
{
    return stored >= 0 && stored < M1_TURN && stored == floor(stored);
}

static bool was_named(const whorl_input *input, const wh_format *format)
{
    const char *name = wh_input_options(input)->format;
    const wh_format *named;
    return name && wh_format_named(name, WH_READ, &named, NULL) == WHORL_OK && named == format;
}

static whorl_status check_nbis(const whorl_minutia *rows, size_t count, whorl_input *input,
                               whorl_error *error)
{
    if (count < DOUBTFUL_COUNT || was_named(input, &wh_format_xyt))
        return WHORL_OK;
    for (size_t i = 0; i < count; i++)
        if (!is_m1_angle(rows[i].angle))
            return WHORL_OK;
    if (count >= AMBIGUOUS_COUNT)
        return wh_fail(
            error, WHORL_ERR_FORMAT,
            "ambiguous: all %zu angles are below 180, as in the M1 convention of .xyt; " M1_OR_NBIS,
            count);
    wh_input_note(input,
                  "all %zu angles are below 180, so this may be the M1 convention of .xyt, "
                  "but it is read as NBIS's own; " M1_OR_NBIS,
                  count);
    return WHORL_OK;
}

static whorl_status check_m1(const whorl_minutia *rows, size_t count, whorl_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (rows[i].angle < 0 || rows[i].angle > M1_TURN)
            return wh_fail(error, WHORL_ERR_FORMAT,
                           "minutia %zu has the angle %g, where the M1 convention has 0 to %d",
                           i + 1, rows[i].angle, M1_TURN - 1);
    return WHORL_OK;
}

static whorl_status read_lines(wh_span file, bool m1, whorl_input *input, whorl_error *error)
{
    whorl_minutia *rows;
    size_t count;
    WH_TRY(wh_read_xyt_table(file, &rows, &count, error));
    const whorl_status status =
        m1 ? check_m1(rows, count, error) : check_nbis(rows, count, input, error);
    if (status != WHORL_OK) {
        free(rows);
        return status;
    }
    for (size_t i = 0; i < count; i++)
        rows[i].angle = fmod(m1 ? 2 * rows[i].angle : rows[i].angle + 360 + 180, 360);
    const whorl_image *image = wh_input_marked_on(input);
    return wh_input_add(
        input, image ? place_on_image(rows, count, !m1, image) : place_on_page(rows, count, !m1),
        error);
}

static long stored_angle(const whorl_print *print, size_t number, bool m1)
{
    const double degrees =
        360 + wh_stretch_direction(print->minutiae[number].angle, WHORL_PPI / print->ppi_x,
                                   WHORL_PPI / print->ppi_y);
    return m1 ? lround(degrees / 2) % M1_TURN : (lround(degrees) + 180) % 360;
}

static void write_lines(const whorl_print *print, bool m1, wh_writer *out)
{
    double height = print->height;
    bool has_quality = false;
    bool looks_m1 = !m1 && print->minutia_count >= AMBIGUOUS_COUNT;
    for (size_t i = 0; i < print->minutia_count; i++) {
        height = fmax(height, print->minutiae[i].y);
        has_quality |= print->minutiae[i].quality != 0;
        looks_m1 &= stored_angle(print, i, false) < M1_TURN;
    }
    for (size_t i = 0; i < print->minutia_count; i++) {
        const whorl_minutia *minutia = &print->minutiae[i];
        const double y = m1 ? minutia->y : height - minutia->y;
        /* The same direction, but a number that M1 cannot hold, settles the convention. */
        const long turns_back = looks_m1 && i == 0 ? 360 : 0;
        wh_write_text(out, "%ld %ld %ld", lround(minutia->x * (WHORL_PPI / print->ppi_x)),
                      lround(y * (WHORL_PPI / print->ppi_y)),
                      stored_angle(print, i, m1) - turns_back);
        if (has_quality)
            wh_write_text(out, " %d", minutia->quality);
        wh_write_text(out, "\n");
    }
}

static whorl_status read_nbis(wh_span file, whorl_input *input, whorl_error *error)
{
    return read_lines(file, false, input, error);
}

static whorl_status read_m1(wh_span file, whorl_input *input, whorl_error *error)
{
    return read_lines(file, true, input, error);
}

static whorl_status write_nbis(const whorl_print *print, wh_writer *out, whorl_error *error)
{
    (void)error;
    write_lines(print, false, out);
    return WHORL_OK;
}

static whorl_status write_m1(const whorl_print *print, wh_writer *out, whorl_error *error)
{
    (void)error;
    write_lines(print, true, out);
    return WHORL_OK;
}

const wh_format wh_format_xyt = {
    .name = "xyt",
    .recognises = wh_is_xyt_table,
    .read = read_nbis,
    .write_minutiae = write_nbis,
};

/* Listed after the other, so that it is taken only when named. */
const wh_format wh_format_xyt_m1 = {
    .name = "xyt-m1",
    .recognises = wh_is_xyt_table,
    .read = read_m1,
    .write_minutiae = write_m1,
};
