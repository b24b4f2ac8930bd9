#include "formats/an2_write.h"

#include <math.h>
#include <stdio.h>
#include <time.h>
#include <zlib.h>

#include "base/clock.h"
#include "formats/an2_codes.h"
#include "formats/an2_efs.h"
#include "template/angle.h"
#include "template/position.h"
#include "template/template.h"

#define FIELD "\x1D"
#define SUBFIELD "\x1E"
#define ITEM "\x1F"
#define AGENCY "WHORL0000" /* a stand-in for the sender's and the receiver's codes */

enum {
    LATENT_IMPRESSION = 4,
    MIN_CORNERS = 3,
    MAX_CORNERS = 99,   /* the standard's limits on a region, */
    MAX_LENGTH = 50000, /* in hundredths of a millimetre */
    DATE_SIZE = 16,
};

typedef struct draft {
    const whorl_print *print;
    whorl_point scale;     /* units to a pixel, at the whole resolution that an image is given */
    whorl_point low, high; /* the region of interest, in units */
    int impression, image_type;
    char date[DATE_SIZE];
} draft;

static whorl_point in_units(const draft *job, double x, double y)
{
    return (whorl_point){round(x * job->scale.x), round(y * job->scale.y)};
}

/* Says whether the point can be written. */
static bool take_in(draft *job, double x, double y)
{
    const whorl_point at = in_units(job, x, y);
    job->low = (whorl_point){fmin(job->low.x, at.x), fmin(job->low.y, at.y)};
    job->high = (whorl_point){fmax(job->high.x, at.x), fmax(job->high.y, at.y)};
    return at.x >= 0 && at.y >= 0 && at.x <= MAX_LENGTH && at.y <= MAX_LENGTH;
}

/* EFS counts from the region's corner and has no negative numbers, so it must span everything. */
static whorl_status span_region(draft *job, whorl_error *error)
{
    const whorl_print *print = job->print;
    const whorl_region *region = &print->region;
    if (region->corner_count &&
        (region->corner_count < MIN_CORNERS || region->corner_count > MAX_CORNERS))
        return wh_fail(error, WHORL_ERR_LIMIT, "EFS holds a region of %d to %d corners, not %zu",
                       MIN_CORNERS, MAX_CORNERS, region->corner_count);
    job->low = (whorl_point){MAX_LENGTH, MAX_LENGTH};
    bool fits = true;
    if (region->corner_count == 0)
        fits = take_in(job, 0, 0) && take_in(job, print->image ? print->image->width : 0,
                                             print->image ? print->image->height : 0);
    for (size_t i = 0; i < region->corner_count; i++)
        fits &= take_in(job, region->corners[i].x, region->corners[i].y);
    for (size_t i = 0; i < print->minutia_count; i++)
        fits &= take_in(job, print->minutiae[i].x, print->minutiae[i].y);
    if (!fits)
        return wh_fail(error, WHORL_ERR_LIMIT,
                       "EFS holds only what lies 0 to %d mm from the image's top left corner",
                       MAX_LENGTH / 100);
    return WHORL_OK;
}

static void write_point(const draft *job, double x, double y, const char *between, wh_writer *out)
{
    const whorl_point at = in_units(job, x, y);
    wh_write_text(out, "%ld%s%ld", lround(at.x - job->low.x), between, lround(at.y - job->low.y));
}

static void write_region(const draft *job, wh_writer *out)
{
    wh_write_text(out, FIELD "9.300:%ld" ITEM "%ld" ITEM "%ld" ITEM "%ld",
                  lround(fmax(job->high.x - job->low.x, 1)),
                  lround(fmax(job->high.y - job->low.y, 1)), lround(job->low.x),
                  lround(job->low.y));
    const whorl_region *region = &job->print->region;
    for (size_t i = 0; i < region->corner_count; i++) {
        wh_write_text(out, "%s", i ? "-" : ITEM);
        write_point(job, region->corners[i].x, region->corners[i].y, ",", out);
    }
}

/* From 0 to 359. */
static long whole_degrees(double angle)
{
    return (lround(fmod(angle, 360)) + 360) % 360;
}

/* It is never left out, since other readers would take that for upright. */
static void write_orientation(whorl_orientation given, wh_writer *out)
{
    if (!given.known || !isfinite(given.degrees) ||
        !(given.uncertainty >= 0 && given.uncertainty < WH_EFS_ANY_ORIENTATION))
        given = (whorl_orientation){.uncertainty = WH_EFS_ANY_ORIENTATION};
    const long degrees = whole_degrees(given.degrees);
    wh_write_text(out, FIELD "9.301:%ld" ITEM "%ld", degrees > 180 ? degrees - 360 : degrees,
                  lround(ceil(given.uncertainty)));
}

static void write_positions(const whorl_print *print, wh_writer *out)
{
    if (print->candidates.count == 0)
        wh_write_text(out, "%d", print->position);
    for (size_t i = 0; i < print->candidates.count; i++)
        wh_write_text(out, "%s%d", i ? SUBFIELD : "", print->candidates.items[i]);
}

static char letter_of(whorl_minutia_type type)
{
    if (type == WHORL_MINUTIA_ENDING)
        return 'E';
    return type == WHORL_MINUTIA_BIFURCATION ? 'B' : 'X';
}

/* This and the next three write what follows a record's length field. */
static void write_features(const draft *job, wh_writer *out)
{
    const whorl_print *print = job->print;
    wh_write_text(out, FIELD "9.002:01" FIELD "9.003:%d" FIELD "9.004:U", job->impression);
    write_region(job, out);
    write_orientation(print->orientation, out);
    wh_write_text(out, FIELD "9.302:");
    write_positions(print, out);
    if (print->light_ridges)
        wh_write_text(out, FIELD "9.314:N");
    if (print->reversal != WHORL_REVERSED_NO)
        wh_write_text(out, FIELD "9.315:%s", print->reversal == WHORL_REVERSED_YES ? "L" : "U");
    for (size_t i = 0; i < print->minutia_count; i++) {
        const whorl_minutia *minutia = &print->minutiae[i];
        wh_write_text(out, "%s", i ? SUBFIELD : FIELD "9.331:");
        write_point(job, minutia->x, minutia->y, ITEM, out);
        wh_write_text(
            out, ITEM "%ld" ITEM "%c",
            whole_degrees(wh_stretch_direction(minutia->angle, job->scale.x, job->scale.y)),
            letter_of(minutia->type));
    }
}

static void write_image(const draft *job, wh_writer *out)
{
    const whorl_print *print = job->print;
    const int type = job->image_type;
    wh_write_text(out, FIELD "%d.002:01" FIELD "%d.003:%d", type, type, job->impression);
    wh_write_text(out, FIELD "%d.004:" AGENCY FIELD "%d.005:%s", type, type, job->date);
    wh_write_text(out, FIELD "%d.006:%d", type, print->image->width);
    wh_write_text(out, FIELD "%d.007:%d", type, print->image->height);
    wh_write_text(out, FIELD "%d.008:1" FIELD "%d.009:%ld", type, type, lround(print->ppi_x));
    wh_write_text(out, FIELD "%d.010:%ld", type, lround(print->ppi_y));
    wh_write_text(out, FIELD "%d.011:NONE" FIELD "%d.012:8" FIELD "%d.013:", type, type, type);
    write_positions(print, out);
    wh_write_text(out, FIELD "%d.999:", type);
    wh_write_bytes(out, print->image->pixels, wh_image_area(print->image));
}

static void write_text(wh_writer *out)
{
    wh_write_text(out, FIELD "2.002:00");
}

static void write_header(const draft *job, unsigned long digest, wh_writer *out)
{
    const bool pictured = job->print->image != NULL;
    wh_write_text(out, FIELD "1.002:0500" FIELD "1.003:1" ITEM "%d", pictured ? 3 : 2);
    wh_write_text(out, SUBFIELD "2" ITEM "00" SUBFIELD "9" ITEM "01");
    if (pictured)
        wh_write_text(out, SUBFIELD "%d" ITEM "01", job->image_type);
    wh_write_text(out, FIELD "1.004:LFFS" FIELD "1.005:%s", job->date);
    wh_write_text(out, FIELD "1.007:" AGENCY FIELD "1.008:" AGENCY);
    wh_write_text(out, FIELD "1.009:%s%08lX", job->date, digest);
    wh_write_text(out, FIELD "1.011:00.00" FIELD "1.012:00.00");
}

/* Empties `fields` into a record, whose length counts its own digits. */
static void close_record(int type, wh_writer *fields, wh_writer *out)
{
    size_t length = 0;
    for (size_t guess = 1; guess != length;) {
        length = guess;
        guess = (size_t)snprintf(NULL, 0, "%d.001:%zu", type, length) + fields->size + 1;
    }
    wh_write_text(out, "%d.001:%zu", type, length);
    wh_write_bytes(out, fields->data, fields->size);
    wh_write_be(out, WH_END_OF_RECORD, 1);
    out->failed |= fields->failed;
    wh_writer_discard(fields);
}

static int image_type_of(const whorl_print *print)
{
    if (print->latent)
        return WH_AN2_LATENT;
    return wh_is_palm(print->position) ? WH_AN2_PALM : WH_AN2_FINGER;
}

whorl_status wh_an2_write(const whorl_print *print, wh_writer *out, whorl_error *error)
{
    const whorl_point ppi = print->image ? (whorl_point){round(print->ppi_x), round(print->ppi_y)}
                                         : (whorl_point){print->ppi_x, print->ppi_y};
    draft job = {
        .print = print,
        .scale = {WH_AN2_UNITS_PER_INCH / ppi.x, WH_AN2_UNITS_PER_INCH / ppi.y},
        .impression = print->latent && !wh_an2_is_latent(print->impression)
                          ? LATENT_IMPRESSION
                          : wh_an2_impression(print->impression),
        .image_type = image_type_of(print),
    };
    WH_TRY(span_region(&job, error));
    struct tm today;
    if (!wh_utc_now(&today) || !strftime(job.date, sizeof job.date, "%Y%m%d", &today))
        return wh_fail(error, WHORL_ERR_IO, "the system gives no date");

    wh_writer features = {0}, fields = {0};
    write_features(&job, &features);
    write_header(&job, crc32_z(0, features.data, features.size), &fields);
    close_record(WH_AN2_HEADER, &fields, out);
    write_text(&fields);
    close_record(WH_AN2_TEXT, &fields, out);
    close_record(WH_AN2_MINUTIAE, &features, out);
    if (print->image) {
        write_image(&job, &fields);
        close_record(job.image_type, &fields, out);
    }
    return WHORL_OK;
}
