#include "formats/an2/efs_write.h"

#include <math.h>
#include <stdlib.h>

#include "formats/an2/codes.h"
#include "formats/an2/efs_transform.h"
#include "formats/an2/exact.h"
#include "template/angle.h"
#include "template/position.h"

#define ITEM WH_AN2_ITEM

enum {
    NO_MINUTIAE_FIELD = 334,
    METHOD_FIELD = 350,
    FIRST_EXTRA_DIGIT = 16,
    UNKNOWN_FRICTION_RIDGE = 18,
    MIN_CORNERS = 3,
    MAX_LENGTH = 50000, /* the standard's limit on a region, in hundredths of a millimetre */
};

/* In pixels or degrees: markup that has been through JSON comes back rounded. */
static const double UNCHANGED = 0.01;

static bool same_place(double x, double y, double other_x, double other_y)
{
    return hypot(x - other_x, y - other_y) <= UNCHANGED;
}

static bool same_angle(double a, double b)
{
    return fabs(remainder(a - b, 360)) <= UNCHANGED;
}

static bool same_minutiae(const whorl_print *was, const whorl_print *is)
{
    bool same = was->minutia_count == is->minutia_count &&
                (was->automatic == is->automatic || !is->minutia_count);
    for (size_t i = 0; same && i < is->minutia_count; i++) {
        const whorl_minutia *a = &was->minutiae[i], *b = &is->minutiae[i];
        same = same_place(a->x, a->y, b->x, b->y) && same_angle(a->angle, b->angle) &&
               a->type == b->type && a->quality == b->quality;
    }
    return same;
}

static bool same_region(const whorl_region *a, const whorl_region *b)
{
    bool same = a->corner_count == b->corner_count;
    for (size_t i = 0; same && i < a->corner_count; i++)
        same = same_place(a->corners[i].x, a->corners[i].y, b->corners[i].x, b->corners[i].y);
    return same;
}

static bool same_orientation(whorl_orientation a, whorl_orientation b)
{
    return a.known == b.known && (!a.known || (same_angle(a.degrees, b.degrees) &&
                                               same_angle(a.uncertainty, b.uncertainty)));
}

wh_efs_changes wh_efs_changes_between(const whorl_print *was, const whorl_print *is)
{
    const whorl_positions a = wh_an2_positions_of(was), b = wh_an2_positions_of(is);
    return (wh_efs_changes){
        .region = !same_region(&was->region, &is->region),
        .orientation = !same_orientation(was->orientation, is->orientation),
        .positions = a.count != b.count || memcmp(a.items, b.items, a.count * sizeof(int)) != 0,
        .tone = was->light_ridges != is->light_ridges,
        .reversal = was->reversal != is->reversal,
        .minutiae = !same_minutiae(was, is),
    };
}

typedef struct markup_writer {
    wh_an2_draft *draft;
    const whorl_print *print;
    whorl_point scale;     /* units to a pixel */
    whorl_point low, high; /* the box of the region of interest, in units */
} markup_writer;

static whorl_point in_units(const markup_writer *job, double x, double y)
{
    return (whorl_point){round(x * job->scale.x), round(y * job->scale.y)};
}

/* Says whether the point can be written. */
static bool take_in(markup_writer *job, double x, double y)
{
    const whorl_point at = in_units(job, x, y);
    job->low = (whorl_point){fmin(job->low.x, at.x), fmin(job->low.y, at.y)};
    job->high = (whorl_point){fmax(job->high.x, at.x), fmax(job->high.y, at.y)};
    return at.x >= 0 && at.y >= 0 && at.x <= MAX_LENGTH && at.y <= MAX_LENGTH;
}

/* EFS counts from the box's corner and has no negative numbers, so the box must span everything,
 * the record's other features included. */
static whorl_status span_box(markup_writer *job, bool new_region, whorl_error *error)
{
    const whorl_print *print = job->print;
    const whorl_region *region = &print->region;
    const wh_efs_box old = wh_efs_box_of(&job->draft->record);
    const bool had_box = wh_an2_field(&job->draft->record, WH_EFS_REGION).size;
    job->low = had_box ? old.origin : (whorl_point){MAX_LENGTH, MAX_LENGTH};
    job->high = (whorl_point){old.origin.x + old.size.x, old.origin.y + old.size.y};
    bool fits = true;
    if (new_region && region->corner_count == 0)
        fits = take_in(job, 0, 0) && take_in(job, print->image ? print->image->width : 0,
                                             print->image ? print->image->height : 0);
    for (size_t i = 0; new_region && i < region->corner_count; i++)
        fits &= take_in(job, region->corners[i].x, region->corners[i].y);
    for (size_t i = 0; i < print->minutia_count; i++)
        fits &= take_in(job, print->minutiae[i].x, print->minutiae[i].y);
    if (!fits)
        return wh_fail(error, WHORL_ERR_LIMIT,
                       "EFS holds only what lies 0 to %d mm from the image's top left corner",
                       MAX_LENGTH / 100);
    return WHORL_OK;
}

static whorl_point in_box(const markup_writer *job, double x, double y)
{
    const whorl_point at = in_units(job, x, y);
    return (whorl_point){fmax(at.x - job->low.x, 0), fmax(at.y - job->low.y, 0)};
}

static whorl_status write_polygon(const markup_writer *job, whorl_error *error)
{
    const whorl_region *region = &job->print->region;
    if (region->corner_count &&
        (region->corner_count < MIN_CORNERS || region->corner_count > WH_EFS_MAX_CORNERS))
        return wh_fail(error, WHORL_ERR_LIMIT, "EFS holds a region of %d to %d corners, not %zu",
                       MIN_CORNERS, WH_EFS_MAX_CORNERS, region->corner_count);
    const wh_efs_box box = wh_efs_box_of(&job->draft->record);
    wh_writer out = {0};
    wh_write_text(&out, "%.0f" ITEM "%.0f" ITEM "%.0f" ITEM "%.0f", box.size.x, box.size.y,
                  box.origin.x, box.origin.y);
    for (size_t i = 0; i < region->corner_count; i++) {
        const whorl_point at = in_box(job, region->corners[i].x, region->corners[i].y);
        wh_write_text(&out, "%s%.0f,%.0f", i ? "-" : ITEM, at.x, at.y);
    }
    wh_an2_set(job->draft, WH_EFS_REGION, &out);
    return WHORL_OK;
}

static whorl_status write_region(markup_writer *job, bool changed, whorl_error *error)
{
    WH_TRY(span_box(job, changed, error));
    const wh_efs_box old = wh_efs_box_of(&job->draft->record);
    const wh_efs_box box = {job->low,
                            {fmax(job->high.x - job->low.x, 1), fmax(job->high.y - job->low.y, 1)}};
    WH_TRY(wh_an2_rebox(job->draft, box, error));
    /* A region that was the box itself needs a polygon once the box has grown. */
    const bool grown = box.size.x != old.size.x || box.size.y != old.size.y;
    return changed || (grown && job->print->region.corner_count) ? write_polygon(job, error)
                                                                 : WHORL_OK;
}

/* From 0 to 359. */
static long whole_degrees(double angle)
{
    return (lround(fmod(angle, 360)) + 360) % 360;
}

/* It is never left out, since other readers would take that for upright. */
static void write_orientation(wh_an2_draft *draft, whorl_orientation given)
{
    if (!given.known || !isfinite(given.degrees) ||
        !(given.uncertainty >= 0 && given.uncertainty < WH_EFS_ANY_ORIENTATION))
        given = (whorl_orientation){.uncertainty = WH_EFS_ANY_ORIENTATION};
    const long degrees = whole_degrees(given.degrees);
    wh_an2_set_text(draft, WH_EFS_ORIENTATION, "%ld" ITEM "%ld",
                    degrees > 180 ? degrees - 360 : degrees, lround(ceil(given.uncertainty)));
}

/* EFS names single fingers, palms and feet, and no impression of several fingers, joint or tip. */
static whorl_positions allowed_positions(whorl_positions stated)
{
    whorl_positions allowed = {0};
    for (size_t i = 0; i < stated.count; i++) {
        const int position = stated.items[i];
        const whorl_positions fingers = wh_fingers_in(position);
        for (size_t k = 0; k < fingers.count; k++)
            wh_an2_add_position(&allowed, fingers.items[k]);
        const bool named = wh_position_narrows(position) ||
                           (position >= FIRST_EXTRA_DIGIT && position <= UNKNOWN_FRICTION_RIDGE);
        if (fingers.count == 0)
            wh_an2_add_position(&allowed, named ? position : WHORL_POSITION_UNKNOWN);
    }
    return allowed;
}

/* A position that stays keeps its segment and polygon. */
static void write_positions(wh_an2_draft *draft, const whorl_print *print)
{
    const whorl_positions allowed = allowed_positions(wh_an2_positions_of(print));
    wh_writer out = {0};
    for (size_t i = 0; i < allowed.count; i++) {
        const size_t before = out.size;
        for (wh_reader field = wh_an2_field(&draft->record, WH_EFS_POSITIONS);
             wh_reader_left(&field);) {
            wh_reader old = wh_an2_subfield(&field);
            if (wh_an2_next_number(&old) != allowed.items[i])
                continue;
            wh_an2_start_subfield(&out);
            wh_write_bytes(&out, old.data, old.size);
        }
        if (out.size == before)
            wh_write_text(&out, "%s%d", before ? WH_AN2_SUBFIELD : "", allowed.items[i]);
    }
    wh_an2_set(draft, WH_EFS_POSITIONS, &out);
}

/* A subfield of 9.331 as it was. */
typedef struct old_minutia {
    whorl_point at;
    wh_reader doubts; /* the items after its type */
} old_minutia;

typedef struct old_list {
    old_minutia *items;
    int *numbers; /* as for wh_an2_renumber */
    size_t count;
} old_list;

static whorl_status read_old(wh_reader field, old_list *old, whorl_error *error)
{
    size_t most = 1;
    for (wh_reader rest = field; wh_reader_left(&rest) && most <= WHORL_MAX_MINUTIAE; most++)
        wh_an2_subfield(&rest);
    *old = (old_list){calloc(most, sizeof *old->items), calloc(most, sizeof *old->numbers), 0};
    if (!old->items || !old->numbers)
        return wh_fail_memory(error);
    for (; old->count + 1 < most; old->count++) {
        wh_reader items = wh_an2_subfield(&field);
        old_minutia *each = &old->items[old->count];
        each->at.x = wh_an2_next_number(&items);
        each->at.y = wh_an2_next_number(&items);
        wh_an2_item(&items);
        wh_an2_item(&items);
        each->doubts = wh_read_until(&items, WH_END_OF_SUBFIELD);
    }
    return WHORL_OK;
}

/* The old minutia at that place becomes `number`. A change of scale can round it a unit away. */
static wh_reader inherit(old_list *old, whorl_point at, size_t number)
{
    for (size_t tried = 0; tried < old->count; tried++) {
        const size_t i = (number + tried) % old->count;
        if (!old->numbers[i] && fabs(old->items[i].at.x - at.x) <= 1 &&
            fabs(old->items[i].at.y - at.y) <= 1) {
            old->numbers[i] = (int)number + 1;
            return old->items[i].doubts;
        }
    }
    return (wh_reader){0};
}

static char letter_of(whorl_minutia_type type)
{
    if (type == WHORL_MINUTIA_ENDING)
        return 'E';
    return type == WHORL_MINUTIA_BIFURCATION ? 'B' : 'X';
}

static void write_list(const markup_writer *job, old_list *old)
{
    wh_writer out = {0};
    for (size_t i = 0; i < job->print->minutia_count; i++) {
        const whorl_minutia *minutia = &job->print->minutiae[i];
        const whorl_point at = in_box(job, minutia->x, minutia->y);
        const wh_reader doubts = inherit(old, at, i);
        wh_an2_start_subfield(&out);
        wh_write_text(
            &out, "%.0f" ITEM "%.0f" ITEM "%ld" ITEM "%c%s", at.x, at.y,
            whole_degrees(wh_stretch_direction(minutia->angle, job->scale.x, job->scale.y)),
            letter_of(minutia->type), doubts.size ? ITEM : "");
        wh_write_bytes(&out, doubts.data, doubts.size);
    }
    wh_an2_set(job->draft, WH_EFS_MINUTIAE, &out);
    wh_an2_renumber(job->draft, old->numbers, old->count);
    if (job->print->minutia_count)
        wh_an2_set(job->draft, NO_MINUTIAE_FIELD, &(wh_writer){0});
}

/* Tells other systems whether a person has seen the minutiae. */
static void write_method(wh_an2_draft *draft, const whorl_print *print)
{
    wh_writer out = {0};
    for (wh_reader field = wh_an2_field(&draft->record, METHOD_FIELD); wh_reader_left(&field);) {
        wh_reader old = wh_an2_subfield(&field);
        if (wh_an2_next_number(&old) == WH_EFS_MINUTIAE &&
            (print->automatic || wh_an2_says(wh_an2_item(&old), "AUTO")))
            continue;
        wh_an2_start_subfield(&out);
        wh_write_bytes(&out, old.data, old.size);
    }
    if (print->automatic && print->minutia_count) {
        wh_an2_start_subfield(&out);
        wh_write_text(&out, "%d" ITEM "AUTO" ITEM "Whorl" ITEM "%s", WH_EFS_MINUTIAE,
                      whorl_version());
    }
    wh_an2_set(draft, METHOD_FIELD, &out);
}

static whorl_status write_minutiae(const markup_writer *job, whorl_error *error)
{
    old_list old;
    const whorl_status status =
        read_old(wh_an2_field(&job->draft->record, WH_EFS_MINUTIAE), &old, error);
    if (status == WHORL_OK) {
        write_list(job, &old);
        write_method(job->draft, job->print);
    }
    free(old.items);
    free(old.numbers);
    return status;
}

whorl_status wh_efs_write(wh_an2_draft *draft, const whorl_print *print, wh_efs_changes changes,
                          whorl_point frame_ppi, whorl_error *error)
{
    static const char *const REVERSALS[] = {
        [WHORL_REVERSED_NO] = "", [WHORL_REVERSED_YES] = "L", [WHORL_REVERSED_MAYBE] = "U"};
    if (!wh_an2_field(&draft->record, WH_EFS_REGION).size)
        changes = (wh_efs_changes){true, true, true, true, true, true};
    changes.minutiae |= !wh_an2_field(&draft->record, WH_EFS_MINUTIAE).size && print->minutia_count;
    markup_writer job = {
        .draft = draft,
        .print = print,
        .scale = {WH_AN2_UNITS_PER_INCH / frame_ppi.x, WH_AN2_UNITS_PER_INCH / frame_ppi.y}};
    if (changes.region || changes.minutiae)
        WH_TRY(write_region(&job, changes.region, error));
    if (changes.minutiae)
        WH_TRY(write_minutiae(&job, error));
    if (changes.orientation)
        write_orientation(draft, print->orientation);
    if (changes.positions)
        write_positions(draft, print);
    if (changes.tone)
        wh_an2_set_text(draft, WH_EFS_TONAL_REVERSAL, "%s", print->light_ridges ? "N" : "");
    if (changes.reversal)
        wh_an2_set_text(draft, WH_EFS_LATERAL_REVERSAL, "%s", REVERSALS[print->reversal % 3U]);
    return wh_an2_exact_write(draft, print, frame_ppi, error);
}
