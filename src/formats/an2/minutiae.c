#include "formats/an2/minutiae.h"

#include <math.h>
#include <stdlib.h>

#include "formats/an2/codes.h"
#include "formats/an2/efs.h"
#include "formats/an2/exact.h"
#include "template/angle.h"
#include "template/template.h"

enum {
    M1_WIDTH_FIELD = 128,
    M1_HEIGHT_FIELD = 129,
    M1_UNIT_FIELD = 130,
    M1_ANGLE_STEP = 2,

    ANGLE_DIGITS = 3,
    SUREST = 2, /* of the legacy and FBI qualities; 0 and 1 give none */
    LEAST_SURE = 63,
};

static const double EDGE_SLACK = 1; /* pixels by which converters disagree */

/* Each reads one subfield, in its block's units and origin, and says whether it made sense. */
typedef bool minutia_reader(wh_reader items, whorl_minutia *minutia);

static bool locate(whorl_minutia *minutia, int x, int y, int angle)
{
    *minutia = (whorl_minutia){.x = x, .y = y, .angle = angle};
    return x != WH_AN2_ABSENT && y != WH_AN2_ABSENT && angle != WH_AN2_ABSENT;
}

static whorl_minutia_type type_of(wh_reader letter, const char *ending)
{
    if (wh_an2_says(letter, ending))
        return WHORL_MINUTIA_ENDING;
    return wh_an2_says(letter, "B") ? WHORL_MINUTIA_BIFURCATION : WHORL_MINUTIA_UNKNOWN;
}

/* index|XXXXYYYYTTT|quality|type, where a palm has five digits to a coordinate. */
static bool read_packed(wh_reader items, whorl_minutia *minutia)
{
    wh_an2_item(&items);
    wh_reader packed = wh_an2_item(&items);
    const size_t digits = packed.size == 2 * 5 + ANGLE_DIGITS ? 5 : 4;
    const int x = wh_an2_number(wh_read_part(&packed, digits));
    const int y = wh_an2_number(wh_read_part(&packed, digits));
    const int angle = wh_an2_number(wh_read_part(&packed, ANGLE_DIGITS));
    if (wh_reader_left(&packed) || !locate(minutia, x, y, angle))
        return false;
    const int doubt = wh_an2_next_number(&items);
    if (doubt >= SUREST && doubt <= LEAST_SURE)
        minutia->quality =
            WH_MAX_QUALITY - (doubt - SUREST) * (WH_MAX_QUALITY - 1) / (LEAST_SURE - SUREST);
    minutia->type = type_of(wh_an2_item(&items), "A");
    return true;
}

static bool read_plain(wh_reader *items, whorl_minutia *minutia)
{
    const int x = wh_an2_next_number(items);
    const int y = wh_an2_next_number(items);
    return locate(minutia, x, y, wh_an2_next_number(items));
}

/* index|x|y|angle|type|quality */
static bool read_m1(wh_reader items, whorl_minutia *minutia)
{
    wh_an2_item(&items);
    if (!read_plain(&items, minutia))
        return false;
    minutia->angle *= M1_ANGLE_STEP;
    const int type = wh_an2_next_number(&items);
    if (type == WHORL_MINUTIA_ENDING || type == WHORL_MINUTIA_BIFURCATION)
        minutia->type = (whorl_minutia_type)type;
    const int quality = wh_an2_next_number(&items);
    minutia->quality = quality > 0 && quality <= WH_MAX_QUALITY ? quality : 0;
    return true;
}

/* x|y|angle|type */
static bool read_efs(wh_reader items, whorl_minutia *minutia)
{
    if (!read_plain(&items, minutia))
        return false;
    minutia->type = type_of(wh_an2_item(&items), "E");
    return true;
}

static const struct layout {
    int minutiae_field, position_field;
    minutia_reader *read;
} LAYOUTS[] = {
    [WH_AN2_LEGACY] = {12, 6, read_packed},
    [WH_AN2_FBI] = {23, 14, read_packed},
    [WH_AN2_M1] = {137, 134, read_m1},
    [WH_AN2_EFS] = {WH_EFS_MINUTIAE, WH_EFS_POSITIONS, read_efs},
};

wh_an2_block wh_an2_block_of(const wh_an2_record *record)
{
    /* Whorl has saved its markup over whatever older block the record still holds. */
    if (wh_an2_exact_field(record))
        return WH_AN2_EFS;
    for (int block = WH_AN2_EFS; block > WH_AN2_NO_BLOCK; block--)
        if (wh_an2_field(record, LAYOUTS[block].minutiae_field).size)
            return (wh_an2_block)block;
    return wh_an2_field(record, WH_EFS_REGION).size ? WH_AN2_EFS : WH_AN2_NO_BLOCK;
}

wh_an2_frame wh_an2_own_frame(const wh_an2_record *record, double ppi)
{
    if (wh_an2_block_of(record) != WH_AN2_M1)
        return (wh_an2_frame){.ppi = {ppi, ppi}};
    return (wh_an2_frame){wh_max(wh_an2_field_number(record, M1_WIDTH_FIELD), 0),
                          wh_max(wh_an2_field_number(record, M1_HEIGHT_FIELD), 0),
                          wh_an2_resolution(record, M1_UNIT_FIELD)};
}

/* The pixels to one of the block's units. */
static whorl_point scale_of(const wh_an2_record *record, wh_an2_block block,
                            const wh_an2_frame *frame)
{
    if (block != WH_AN2_M1)
        return (whorl_point){frame->ppi.x / WH_AN2_UNITS_PER_INCH,
                             frame->ppi.y / WH_AN2_UNITS_PER_INCH};
    const wh_an2_frame own = wh_an2_own_frame(record, 0);
    if (own.ppi.x == 0 || (own.width == frame->width && own.height == frame->height))
        return (whorl_point){1, 1};
    return (whorl_point){frame->ppi.x / own.ppi.x, frame->ppi.y / own.ppi.y};
}

static void to_pixels(const wh_an2_record *record, wh_an2_block block, const wh_an2_frame *frame,
                      whorl_minutia *minutiae, size_t count)
{
    const whorl_point scale = scale_of(record, block, frame);
    const whorl_point origin =
        block == WH_AN2_EFS ? wh_efs_box_of(record).origin : (whorl_point){0, 0};
    /* The legacy block counts up from the bottom edge. Without an image any height will do. */
    double bottom = frame->height;
    for (size_t i = 0; i < count && frame->height == 0; i++)
        bottom = fmax(bottom, ceil(minutiae[i].y * scale.y));
    for (size_t i = 0; i < count; i++) {
        whorl_minutia *minutia = &minutiae[i];
        minutia->x = (minutia->x + origin.x) * scale.x;
        minutia->y = (minutia->y + origin.y) * scale.y;
        if (block == WH_AN2_LEGACY) {
            minutia->y = bottom - minutia->y;
            minutia->angle += 180;
        }
        if (scale.x != scale.y)
            minutia->angle = wh_stretch_direction(minutia->angle, scale.x, scale.y);
        minutia->angle -= 360 * floor(minutia->angle / 360);
    }
}

static bool bring_within(double *coordinate, double side)
{
    const double inside = fmin(fmax(*coordinate, 0), side);
    const bool near = fabs(inside - *coordinate) <= EDGE_SLACK;
    *coordinate = inside;
    return near;
}

static size_t keep_on_image(const whorl_image *image, whorl_minutia *minutiae, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (bring_within(&minutiae[i].x, image ? image->width : HUGE_VAL) &&
            bring_within(&minutiae[i].y, image ? image->height : HUGE_VAL))
            minutiae[kept++] = minutiae[i];
    return kept;
}

static whorl_status read_list(const wh_an2_record *record, size_t number, wh_an2_block block,
                              const wh_an2_frame *frame, whorl_input *input, whorl_print *print,
                              whorl_error *error)
{
    wh_reader field = wh_an2_field(record, LAYOUTS[block].minutiae_field);
    size_t listed = 0;
    for (wh_reader rest = field; wh_reader_left(&rest);)
        listed += wh_an2_subfield(&rest).size > 0;
    if (listed > WHORL_MAX_MINUTIAE)
        return wh_fail(error, WHORL_ERR_LIMIT, "%zu minutiae are more than the limit of %d", listed,
                       WHORL_MAX_MINUTIAE);
    if (listed == 0)
        return WHORL_OK;
    whorl_minutia *minutiae = malloc(listed * sizeof *minutiae);
    if (!minutiae)
        return wh_fail_memory(error);
    size_t count = 0;
    while (wh_reader_left(&field) && count < listed)
        count += LAYOUTS[block].read(wh_an2_subfield(&field), &minutiae[count]);
    to_pixels(record, block, frame, minutiae, count);
    print->minutiae = minutiae;
    print->minutia_count = keep_on_image(print->image, minutiae, count);

    if (count < listed)
        wh_input_note(input, "record %zu: %zu of its %zu minutiae are unreadable, and passed over",
                      number + 1, listed - count, listed);
    if (print->minutia_count < count)
        wh_input_note(input,
                      "record %zu: %zu of its %zu minutiae lie off the image, and are passed over",
                      number + 1, count - print->minutia_count, listed);
    return WHORL_OK;
}

/* An examiner's word on a mark outranks its image record's; a card's own labels stand. */
static void read_labels(const wh_an2_record *record, wh_an2_block block, const json_t *exact,
                        whorl_print *print)
{
    const int impression = wh_an2_impression(wh_an2_field_number(record, WH_AN2_IMPRESSION));
    if (!print->image) {
        print->impression = impression;
        /* Examiners' tools often leave the impression at 0. */
        print->latent = wh_an2_is_latent(impression) || (block == WH_AN2_EFS && impression == 0);
    }
    whorl_positions positions =
        wh_an2_positions(wh_an2_field(record, LAYOUTS[block].position_field));
    wh_an2_exact_labels(exact, &print->latent, &positions);
    const bool given = positions.count > 1 || positions.items[0] != WHORL_POSITION_UNKNOWN;
    if (given && (print->latent || print->position == WHORL_POSITION_UNKNOWN))
        wh_an2_place(print, &positions);
}

whorl_status wh_an2_read_minutiae(const wh_an2_record *record, size_t number,
                                  const wh_an2_frame *frame, whorl_input *input, whorl_print *print,
                                  whorl_error *error)
{
    const wh_an2_block block = wh_an2_block_of(record);
    if (block == WH_AN2_NO_BLOCK)
        return wh_fail(error, WHORL_ERR_FORMAT,
                       "it has no minutiae in a legacy, FBI, M1 or EFS block");
    json_t *exact = wh_an2_exact_open(record);
    read_labels(record, block, exact, print);
    whorl_status status = WHORL_OK;
    if (wh_an2_field(record, WH_EFS_REGION).size || block == WH_AN2_EFS)
        status = wh_efs_read_markup(record, number, frame, input, print, error);
    if (status == WHORL_OK)
        status = read_list(record, number, block, frame, input, print, error);
    if (status == WHORL_OK)
        wh_an2_exact_refine(exact, frame, print);
    json_decref(exact);
    return status;
}
