/* NBIS .xyt: a line of "x y angle [quality]" for each minutia, at 500 ppi. In NBIS's own convention
 * y grows upward, and angles point the opposite way from Whorl's. In the M1 convention both are as
 * in ANSI 378, with angles in steps of two degrees. A file does not say which it follows. */
#include <stdlib.h>

#include "base/numeric.h"
#include "formats/input.h"
#include "formats/minutiae/xyt_markup.h"
#include "formats/minutiae/xyt_table.h"
#include "template/angle.h"

enum {
    M1_TURN = 180,
    /* A small mark's minutiae may all point one way. From this count on, that is no accident. */
    AMBIGUOUS_COUNT = 25,
};

static const double NEIGHBOURHOOD = 40; /* pixels over which ridges keep their direction */
static const double CLEARLY_SMOOTHER = 1;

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

static bool fits_m1(const whorl_minutia *rows, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!is_m1_angle(rows[i].angle))
            return false;
    return true;
}

/* How well neighbours lie along one flow. Read as degrees, M1's opposite directions cross. */
static double smoothness(const whorl_minutia *rows, size_t count, bool m1)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < i; k++) {
            const double apart =
                hypot(rows[i].x - rows[k].x, rows[i].y - rows[k].y) / NEIGHBOURHOOD;
            const double turn =
                wh_xyt_degrees(rows[i].angle, m1) - wh_xyt_degrees(rows[k].angle, m1);
            sum += exp(-apart * apart / 2) * cos(turn * WH_PI_DOUBLE / 90);
        }
    }
    return sum;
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

static whorl_status read_alone(whorl_minutia *rows, size_t count, wh_xyt_doubt doubt,
                               whorl_input *input, whorl_print *print, whorl_error *error)
{
    if (doubt.convention && count >= AMBIGUOUS_COUNT)
        return wh_fail_either_convention(count, error);
    const bool m1 = doubt.convention ? smoothness(rows, count, true) >
                                           smoothness(rows, count, false) + CLEARLY_SMOOTHER
                                     : doubt.m1;
    for (size_t i = 0; i < count; i++)
        rows[i].angle = wh_xyt_degrees(rows[i].angle, m1);
    *print = place_on_page(rows, count, !m1);
    if (!doubt.convention)
        return WHORL_OK;
    print->other_reading = m1 ? WHORL_MAY_BE_NBIS : WHORL_MAY_BE_M1;
    wh_input_note(
        input,
        "all %zu angles are below 180, so it fits both conventions of .xyt; it is searched "
        "in both, and shown in %s; --from xyt-m1 or --from xyt settles that",
        count, m1 ? "M1" : "NBIS's own");
    return WHORL_OK;
}

static whorl_status read_lines(wh_span file, bool m1, whorl_input *input, whorl_error *error)
{
    whorl_minutia *rows;
    size_t count;
    WH_TRY(wh_read_xyt_table(file, &rows, &count, error));
    const bool named = m1 || was_named(input, &wh_format_xyt);
    const wh_xyt_doubt doubt = {
        .m1 = m1, .convention = !named && fits_m1(rows, count), .unit = !named};
    const whorl_image *image = wh_input_marked_on(input);
    whorl_print print = {0};
    whorl_status status = m1 ? check_m1(rows, count, error) : WHORL_OK;
    if (status == WHORL_OK)
        status = image ? wh_xyt_lay_on_image(rows, count, doubt, image, &print, error)
                       : read_alone(rows, count, doubt, input, &print, error);
    if (status == WHORL_OK)
        return wh_input_add(input, print, error);
    free(rows);
    return status;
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
    bool looks_m1 = !m1;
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
