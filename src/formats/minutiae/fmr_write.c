/* Writing minutiae records. What does not fit a field is refused, unless the field has a code for
 * "unknown" or "other". */
#include "base/numeric.h"
#include "formats/minutiae/fmr.h"
#include "formats/resolution.h"
#include "template/position.h"
#include "template/template.h"

enum {
    MAX_VIEWS = 255,
    MAX_VIEWS_OF_FINGER = 16,
    EARLY_EMPTY_VIEW = 6,
    UNREPORTED_QUALITY = 254, /* in the edition of 2011; before it, 0 */
    UNKNOWN_TIME = 0xFF,
    ENDINGS_AT_VALLEY_FORKS = 0,
    UNKNOWN_VENDOR = 0x0103, /* ANSI 378 forbids zero */

    LIVE_PLAIN = 0,
    INKED_ROLLED = 3,
    SWIPE = 8,
    CONTACTLESS_PLAIN = 24,
    OTHER_IMPRESSION = 28,
};

static const char *const WIDER_FORMATS = "write json or wht";

static uint32_t position_code(wh_fmr_edition edition, int position)
{
    const int finger = wh_finger_of(position);
    const int last = edition == WH_FMR_ISO_2011 ? WHORL_POSITION_THUMBS : WHORL_FINGERS;
    return finger >= 0 && finger <= last ? (uint32_t)finger : WHORL_POSITION_UNKNOWN;
}

/* The early editions have no code for an unknown impression. */
static uint32_t impression_code(wh_fmr_edition edition, int impression)
{
    const uint32_t code = (uint32_t)impression;
    if (edition != WH_FMR_ISO_2011)
        return code <= INKED_ROLLED || code == SWIPE ? code : LIVE_PLAIN;
    const bool listed =
        code <= SWIPE || code == CONTACTLESS_PLAIN || code == WHORL_IMPRESSION_UNKNOWN;
    return listed ? code : OTHER_IMPRESSION;
}

/* How many earlier prints are of the same finger. */
static uint32_t view_number(wh_fmr_edition edition, const whorl_print *prints, size_t number)
{
    uint32_t earlier = 0;
    for (size_t i = 0; i < number; i++)
        earlier += position_code(edition, prints[i].position) ==
                   position_code(edition, prints[number].position);
    return earlier;
}

static uint32_t per_centimetre(double ppi)
{
    return (uint32_t)lround(ppi * WH_CENTIMETRE);
}

static bool fits(double coordinate)
{
    return round(coordinate) >= 0 && round(coordinate) <= WH_FMR_MAX_COORDINATE;
}

static whorl_status check_print(const whorl_print *print, whorl_error *error)
{
    if (print->minutia_count > WH_FMR_MAX_MINUTIAE)
        return wh_fail(error, WHORL_ERR_LIMIT, "%zu minutiae, where this format holds %d; %s",
                       print->minutia_count, WH_FMR_MAX_MINUTIAE, WIDER_FORMATS);
    if (print->width > UINT16_MAX || print->height > UINT16_MAX)
        return wh_fail(error, WHORL_ERR_LIMIT, "%d x %d pixels, where this format holds %d; %s",
                       print->width, print->height, UINT16_MAX, WIDER_FORMATS);
    for (size_t i = 0; i < print->minutia_count; i++) {
        const whorl_minutia *minutia = &print->minutiae[i];
        if (!fits(minutia->x) || !fits(minutia->y))
            return wh_fail(error, WHORL_ERR_LIMIT,
                           "minutia %zu lies at (%g, %g), where this format holds 0 to %d; %s",
                           i + 1, minutia->x, minutia->y, WH_FMR_MAX_COORDINATE, WIDER_FORMATS);
    }
    return WHORL_OK;
}

static whorl_status check_prints(wh_fmr_edition edition, const whorl_print *prints, size_t count,
                                 whorl_error *error)
{
    if (count > MAX_VIEWS)
        return wh_fail(error, WHORL_ERR_LIMIT, "%zu prints, where this format holds %d", count,
                       MAX_VIEWS);
    for (size_t i = 0; i < count; i++) {
        WH_TRY(check_print(&prints[i], error));
        if (view_number(edition, prints, i) == MAX_VIEWS_OF_FINGER)
            return wh_fail(error, WHORL_ERR_LIMIT, "this format holds only %d prints of a position",
                           MAX_VIEWS_OF_FINGER);
        if (edition != WH_FMR_ISO_2011 &&
            (per_centimetre(prints[i].ppi_x) != per_centimetre(prints[0].ppi_x) ||
             per_centimetre(prints[i].ppi_y) != per_centimetre(prints[0].ppi_y)))
            return wh_fail(error, WHORL_ERR_LIMIT,
                           "prints 1 and %zu differ in resolution, and this format holds only one; "
                           "write iso-2011",
                           i + 1);
    }
    return WHORL_OK;
}

/* The largest of the prints' sizes; one that is unknown reaches as far as its minutiae. */
static void write_size(const whorl_print *prints, size_t count, wh_writer *out)
{
    int width = 0, height = 0;
    for (const whorl_print *print = prints; print < prints + count; print++) {
        width = wh_max(width, print->width);
        height = wh_max(height, print->height);
        for (size_t i = 0; i < print->minutia_count && (!print->width || !print->height); i++) {
            width = wh_max(width, (int)lround(print->minutiae[i].x) + 1);
            height = wh_max(height, (int)lround(print->minutiae[i].y) + 1);
        }
    }
    wh_write_be(out, (uint32_t)width, 2);
    wh_write_be(out, (uint32_t)height, 2);
}

static void write_resolution(const whorl_print *print, wh_writer *out)
{
    wh_write_be(out, per_centimetre(print->ppi_x), 2);
    wh_write_be(out, per_centimetre(print->ppi_y), 2);
}

static void write_minutiae(wh_fmr_edition edition, const whorl_print *print, wh_writer *out)
{
    const int turn = wh_fmr_turn(edition);
    const int no_quality = edition == WH_FMR_ISO_2011 ? UNREPORTED_QUALITY : 0;
    wh_write_be(out, (uint32_t)print->minutia_count, 1);
    for (size_t i = 0; i < print->minutia_count; i++) {
        const whorl_minutia *minutia = &print->minutiae[i];
        const uint32_t type =
            (unsigned)minutia->type <= WHORL_MINUTIA_BIFURCATION ? minutia->type : 0;
        const long steps = lround((fmod(minutia->angle, 360) + 360) * turn / 360) % turn;
        const int quality = wh_clamp(minutia->quality, 0, WH_MAX_QUALITY);
        wh_write_be(out, type << WH_FMR_COORDINATE_BITS | (uint32_t)lround(minutia->x), 2);
        wh_write_be(out, (uint32_t)lround(minutia->y), 2);
        wh_write_be(out, (uint32_t)steps, 1);
        wh_write_be(out, (uint32_t)(quality ? quality : no_quality), 1);
    }
    wh_write_be(out, 0, 2); /* no extended data */
}

static uint32_t views_size(const whorl_print *prints, size_t count, size_t empty_view)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += empty_view + prints[i].minutia_count * WH_FMR_MINUTIA_SIZE;
    return (uint32_t)size;
}

static void write_ansi_length_and_vendor(uint32_t length, wh_writer *out)
{
    wh_write_be(out, length <= UINT16_MAX ? length : 0, 2);
    if (length > UINT16_MAX)
        wh_write_be(out, length + 4, 4);
    wh_write_be(out, UNKNOWN_VENDOR, 2);
    wh_write_be(out, 0, 2); /* subformat */
}

static void write_early(wh_fmr_edition edition, const whorl_print *prints, size_t count,
                        wh_writer *out)
{
    const uint32_t size = views_size(prints, count, EARLY_EMPTY_VIEW);
    wh_write_bytes(out, " 20", WH_FMR_TAG_SIZE);
    if (edition == WH_FMR_ISO_2005)
        wh_write_be(out, WH_FMR_ISO_2005_HEADER + size, 4);
    else
        write_ansi_length_and_vendor(WH_FMR_ANSI_2004_HEADER + size, out);
    wh_write_be(out, 0, 2); /* device */
    write_size(prints, count, out);
    write_resolution(prints, out);
    wh_write_be(out, (uint32_t)count, 1);
    wh_write_be(out, 0, 1); /* reserved */
    for (size_t i = 0; i < count; i++) {
        const whorl_print *print = &prints[i];
        const int quality = print->features ? whorl_template_describe(print->features).quality : 0;
        wh_write_be(out, position_code(edition, print->position), 1);
        wh_write_be(
            out, view_number(edition, prints, i) << 4 | impression_code(edition, print->impression),
            1);
        wh_write_be(out, (uint32_t)quality, 1);
        write_minutiae(edition, print, out);
    }
}

static void write_iso_2011(const whorl_print *prints, size_t count, wh_writer *out)
{
    const wh_fmr_edition edition = WH_FMR_ISO_2011;
    wh_write_bytes(out, "030", WH_FMR_TAG_SIZE);
    wh_write_be(out, WH_FMR_ISO_2011_HEADER + views_size(prints, count, WH_FMR_ISO_2011_EMPTY_VIEW),
                4);
    wh_write_be(out, (uint32_t)count, 2);
    wh_write_be(out, 0, 1); /* no certificates */
    for (size_t i = 0; i < count; i++) {
        const whorl_print *print = &prints[i];
        wh_write_be(out, views_size(print, 1, WH_FMR_ISO_2011_EMPTY_VIEW), 4);
        for (int k = 0; k < WH_FMR_CAPTURE_TIME_SIZE + WH_FMR_DEVICE_SIZE; k++)
            wh_write_be(out, k < WH_FMR_CAPTURE_TIME_SIZE ? UNKNOWN_TIME : 0, 1);
        wh_write_be(out, 0, 1); /* no quality entries */
        wh_write_be(out, position_code(edition, print->position), 1);
        wh_write_be(out, view_number(edition, prints, i), 1);
        write_resolution(print, out);
        wh_write_be(out, impression_code(edition, print->impression), 1);
        write_size(print, 1, out);
        wh_write_be(out, WH_FMR_MINUTIA_SIZE << 4 | ENDINGS_AT_VALLEY_FORKS, 1);
        write_minutiae(edition, print, out);
    }
}

whorl_status wh_fmr_write(wh_fmr_edition edition, const whorl_print *prints, size_t count,
                          wh_writer *out, whorl_error *error)
{
    WH_TRY(check_prints(edition, prints, count, error));
    wh_write_bytes(out, WH_FMR_MAGIC, WH_FMR_TAG_SIZE);
    if (edition == WH_FMR_ISO_2011)
        write_iso_2011(prints, count, out);
    else
        write_early(edition, prints, count, out);
    return WHORL_OK;
}
