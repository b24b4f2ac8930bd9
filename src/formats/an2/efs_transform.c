#include "formats/an2/efs_transform.h"

#include <math.h>

#include "base/numeric.h"

enum {
    RIDGE_COUNTS = 333,
    CORRESPONDING_POINTS = 361,
    WAVELENGTH_MAP = 312,
    SKELETON = 372,
    USUAL_CELL = 41,
    LEAST_CELL = 10,
    MAX_CELLS = 1 << 24,
    PALM_PACKED_SIZE = 13, /* five digits to a coordinate, not four, and three of angle */
};

/* A letter for each item of a field's subfields: x and y, a length, a polygon, one of the older
 * blocks' packed coordinates, or a dot for anything else. */
static const struct placed_field {
    int number;
    const char *items;
} PLACED[] = {
    {8, "k"},       {9, "k"},      {12, ".k"},    {21, "k"},        {22, "k"},     {23, ".k"},
    {300, "....p"}, {302, "...p"}, {320, "xy.l"}, {321, "xy....l"}, {323, ".xyl"}, {324, ".p"},
    {331, "xy..l"}, {335, "xyxy"}, {340, "xyl"},  {341, "xyxy"},    {342, "xyxy"}, {343, "xy"},
    {345, "xy"},    {357, ".p"},   {360, ".p"},   {361, "....xy"},  {373, "p"},
};

/* A subfield for each row of cells. The next field gives their size and encoding. */
static const struct grid_field {
    int number;
    const char *encoding, *blank;
} GRIDS[] = {
    {308, "UNC", "0"}, {310, "UNC", "XX"}, {310, "B64", "*"}, {WAVELENGTH_MAP, "UNC", "XX"}};

typedef struct move {
    wh_efs_box from, to;
    whorl_point factor;
} move;

static whorl_status fail_fixed(int number, whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_LIMIT,
                   "field 9.%03d cannot follow a larger region or another resolution; keep to the "
                   "file's own, or convert the image to png and mark that",
                   number);
}

static void write_moved(const move *how, char letter, wh_reader item, wh_writer *out)
{
    const int value = wh_an2_number(item);
    double moved = value * how->factor.x;
    if (letter == 'x')
        moved = (value + how->from.origin.x) * how->factor.x - how->to.origin.x;
    else if (letter == 'y')
        moved = (value + how->from.origin.y) * how->factor.y - how->to.origin.y;
    if (value == WH_AN2_ABSENT)
        wh_write_bytes(out, item.data, item.size);
    else
        wh_write_text(out, "%lld", llround(moved));
}

static void write_polygon(const move *how, wh_reader corners, wh_writer *out)
{
    while (wh_reader_left(&corners)) {
        wh_write_text(out, "%s", corners.position ? "-" : "");
        wh_reader corner = wh_read_until(&corners, '-');
        write_moved(how, 'x', wh_read_until(&corner, ','), out);
        wh_write_text(out, ",");
        write_moved(how, 'y', wh_read_part(&corner, wh_reader_left(&corner)), out);
    }
}

/* These count from the image's edges, not the region's. False if one no longer fits its digits. */
static bool write_packed(const move *how, wh_reader item, wh_writer *out)
{
    const int digits = item.size == PALM_PACKED_SIZE ? 5 : 4;
    wh_reader rest = item;
    const int x = wh_an2_number(wh_read_part(&rest, (size_t)digits));
    const int y = wh_an2_number(wh_read_part(&rest, (size_t)digits));
    const size_t start = out->size;
    if (x < 0 || y < 0)
        rest = item;
    else
        wh_write_text(out, "%0*ld%0*ld", digits, lround(x * how->factor.x), digits,
                      lround(y * how->factor.y));
    const wh_reader angle = wh_read_part(&rest, item.size ? wh_reader_left(&rest) : 0);
    wh_write_bytes(out, angle.data, angle.size);
    return out->failed || out->size - start == item.size;
}

/* Takes the next item and, in `*separator`, what ends it, or 0. */
static wh_reader next_item(wh_reader *field, uint8_t *separator)
{
    size_t end = field->position;
    while (end < field->size && field->data[end] != WH_END_OF_ITEM &&
           field->data[end] != WH_END_OF_SUBFIELD)
        end++;
    const wh_reader item = wh_read_part(field, end - field->position);
    *separator = (uint8_t)wh_read_be(field, 1);
    return item;
}

static whorl_status move_field(wh_an2_draft *draft, const struct placed_field *kind,
                               const move *how, whorl_error *error)
{
    wh_reader field = wh_an2_field(&draft->record, kind->number);
    wh_writer out = {0};
    bool fits = true;
    for (const char *letter = kind->items; wh_reader_left(&field);) {
        uint8_t separator;
        const wh_reader item = next_item(&field, &separator);
        if (*letter == 'k' && item.size)
            fits &= write_packed(how, item, &out);
        else if (*letter == 'p')
            write_polygon(how, item, &out);
        else if (*letter && *letter != '.')
            write_moved(how, *letter, item, &out);
        else
            wh_write_bytes(&out, item.data, item.size);
        wh_write_bytes(&out, &separator, separator != 0);
        letter = separator == WH_END_OF_SUBFIELD ? kind->items : letter + (*letter != '\0');
    }
    wh_an2_set(draft, kind->number, &out);
    return fits ? WHORL_OK : fail_fixed(kind->number, error);
}

/* Each new cell takes the value of the old one under its centre. */
static void resample(wh_reader rows, const char *blank, int cell, const move *how, wh_writer *out)
{
    const size_t width = strlen(blank);
    wh_reader row = {0};
    for (int y = 0, taken = 0; y * cell < how->to.size.y; y++) {
        const double down =
            ((y + 0.5) * cell + how->to.origin.y) / how->factor.y - how->from.origin.y;
        for (; taken <= down / cell && (row.size || wh_reader_left(&rows)); taken++)
            row = wh_an2_subfield(&rows);
        wh_an2_start_subfield(out);
        for (int x = 0; x * cell < how->to.size.x; x++) {
            const double across =
                ((x + 0.5) * cell + how->to.origin.x) / how->factor.x - how->from.origin.x;
            const double at = floor(across / cell) * (double)width;
            const bool inside = at >= 0 && at + (double)width <= (double)row.size;
            wh_write_bytes(out, inside ? row.data + (size_t)at : (const void *)blank, width);
        }
    }
}

static whorl_status move_grid(wh_an2_draft *draft, int number, const move *how, whorl_error *error)
{
    const wh_reader rows = wh_an2_field(&draft->record, number);
    if (rows.size == 0)
        return WHORL_OK;
    wh_reader format = wh_an2_field(&draft->record, number + 1);
    const int cell = format.size ? wh_an2_next_number(&format) : USUAL_CELL;
    const wh_reader encoding = wh_an2_item(&format);
    const bool holds_lengths =
        number == WAVELENGTH_MAP && (how->factor.x != 1 || how->factor.y != 1);
    if (holds_lengths || cell < LEAST_CELL || cell > UINT16_MAX ||
        (how->to.size.x / cell + 1) * (how->to.size.y / cell + 1) > MAX_CELLS)
        return fail_fixed(number, error);
    for (const struct grid_field *kind = GRIDS; kind < GRIDS + WH_COUNT(GRIDS); kind++) {
        if (kind->number != number || (encoding.size && !wh_an2_says(encoding, kind->encoding)))
            continue;
        wh_writer out = {0};
        resample(rows, kind->blank, cell, how, &out);
        wh_an2_set(draft, number, &out);
        return WHORL_OK;
    }
    return fail_fixed(number, error);
}

static void set_box(wh_an2_draft *draft, wh_efs_box box)
{
    const wh_reader polygon = wh_efs_polygon_of(&draft->record);
    wh_writer out = {0};
    wh_write_text(&out, "%.0f" WH_AN2_ITEM "%.0f" WH_AN2_ITEM "%.0f" WH_AN2_ITEM "%.0f%s",
                  box.size.x, box.size.y, box.origin.x, box.origin.y,
                  polygon.size ? WH_AN2_ITEM : "");
    wh_write_bytes(&out, polygon.data, polygon.size);
    wh_an2_set(draft, WH_EFS_REGION, &out);
}

static whorl_status move_record(wh_an2_draft *draft, const move *how, whorl_error *error)
{
    if (wh_an2_field(&draft->record, SKELETON).size)
        return fail_fixed(SKELETON, error);
    if (fmax(how->to.size.x, how->to.size.y) > INT32_MAX / 2)
        return fail_fixed(WH_EFS_REGION, error);
    for (size_t i = 0; i < WH_COUNT(PLACED); i++)
        WH_TRY(move_field(draft, &PLACED[i], how, error));
    for (size_t i = 0; i < WH_COUNT(GRIDS); i++)
        if (i == 0 || GRIDS[i].number != GRIDS[i - 1].number)
            WH_TRY(move_grid(draft, GRIDS[i].number, how, error));
    return WHORL_OK;
}

static whorl_point scaled(whorl_point point, whorl_point factor)
{
    return (whorl_point){round(point.x * factor.x), round(point.y * factor.y)};
}

whorl_status wh_an2_rescale(wh_an2_draft *draft, whorl_point factor, whorl_error *error)
{
    const wh_efs_box from = wh_efs_box_of(&draft->record);
    const move how = {from, {scaled(from.origin, factor), scaled(from.size, factor)}, factor};
    WH_TRY(move_record(draft, &how, error));
    if (wh_an2_field(&draft->record, WH_EFS_REGION).size)
        set_box(draft, how.to);
    return WHORL_OK;
}

whorl_status wh_an2_rebox(wh_an2_draft *draft, wh_efs_box box, whorl_error *error)
{
    const move how = {wh_efs_box_of(&draft->record), box, {1, 1}};
    if (box.origin.x == how.from.origin.x && box.origin.y == how.from.origin.y &&
        box.size.x == how.from.size.x && box.size.y == how.from.size.y)
        return WHORL_OK;
    WH_TRY(move_record(draft, &how, error));
    set_box(draft, box);
    return WHORL_OK;
}

/* `items` has an m for each that numbers a minutia. After an f, only if that item names field 331.
 */
static bool renumber_subfield(wh_reader subfield, const char *items, const int *numbers,
                              size_t count, wh_writer *out)
{
    bool of_minutiae = true;
    while (wh_reader_left(&subfield)) {
        uint8_t separator;
        const wh_reader item = next_item(&subfield, &separator);
        const int old = wh_an2_number(item);
        if (*items == 'f')
            of_minutiae = old == WH_EFS_MINUTIAE;
        if (*items != 'm' || !of_minutiae || old < 1 || (size_t)old > count)
            wh_write_bytes(out, item.data, item.size);
        else if (numbers[old - 1])
            wh_write_text(out, "%d", numbers[old - 1]);
        else
            return false;
        wh_write_bytes(out, &separator, separator != 0);
        items += *items != '\0';
    }
    return true;
}

void wh_an2_renumber(wh_an2_draft *draft, const int *numbers, size_t count)
{
    static const struct placed_field NUMBERED[] = {{RIDGE_COUNTS, "mm"},
                                                   {CORRESPONDING_POINTS, "..fm"}};
    for (size_t i = 0; i < WH_COUNT(NUMBERED); i++) {
        wh_reader field = wh_an2_field(&draft->record, NUMBERED[i].number);
        wh_writer out = {0};
        while (wh_reader_left(&field)) {
            const size_t start = out.size;
            wh_an2_start_subfield(&out);
            if (!renumber_subfield(wh_an2_subfield(&field), NUMBERED[i].items, numbers, count,
                                   &out))
                out.size = start;
        }
        wh_an2_set(draft, NUMBERED[i].number, &out);
    }
}
