#include "formats/an2/efs.h"

#include <math.h>
#include <stdlib.h>

enum {
    MIN_CORNERS = 3,
    BOX_CORNERS = 4,
    MAX_CORNERS = 1000,
};

wh_efs_box wh_efs_box_of(const wh_an2_record *record)
{
    wh_reader items = wh_an2_field(record, WH_EFS_REGION);
    wh_efs_box box;
    box.size.x = fmax(wh_an2_next_number(&items), 0);
    box.size.y = fmax(wh_an2_next_number(&items), 0);
    box.origin.x = fmax(wh_an2_next_number(&items), 0);
    box.origin.y = fmax(wh_an2_next_number(&items), 0);
    return box;
}

wh_reader wh_efs_polygon_of(const wh_an2_record *record)
{
    wh_reader items = wh_an2_field(record, WH_EFS_REGION);
    for (int i = 0; i < WH_EFS_BOX_ITEMS; i++)
        wh_an2_item(&items);
    return wh_an2_item(&items);
}

/* The number of corners in "x,y-x,y-...", or 0 if it is no polygon. */
static size_t read_polygon(wh_reader text, whorl_point *corners)
{
    size_t count = 0;
    while (wh_reader_left(&text)) {
        wh_reader corner = wh_read_until(&text, '-');
        const int x = wh_an2_number(wh_read_until(&corner, ','));
        const int y = wh_an2_number(corner);
        if (x < 0 || y < 0 || count == MAX_CORNERS)
            return 0;
        corners[count++] = (whorl_point){x, y};
    }
    return count < MIN_CORNERS ? 0 : count;
}

static size_t corners_of(whorl_point size, whorl_point *corners)
{
    if (size.x == 0 || size.y == 0)
        return 0;
    corners[0] = (whorl_point){0, 0};
    corners[1] = (whorl_point){size.x, 0};
    corners[2] = size;
    corners[3] = (whorl_point){0, size.y};
    return BOX_CORNERS;
}

/* A corner off the image moves to its edge. */
static void to_pixels(whorl_point origin, const wh_an2_frame *frame, whorl_point *corner)
{
    corner->x = fmin((corner->x + origin.x) * frame->ppi.x / WH_AN2_UNITS_PER_INCH, frame->width);
    corner->y = fmin((corner->y + origin.y) * frame->ppi.y / WH_AN2_UNITS_PER_INCH, frame->height);
}

static double area_of(const whorl_point *corners, size_t count)
{
    double twice = 0;
    for (size_t i = 0; i < count; i++) {
        const whorl_point a = corners[i], b = corners[(i + 1) % count];
        twice += a.x * b.y - b.x * a.y;
    }
    return fabs(twice) / 2;
}

static bool is_whole_image(const whorl_point *box, const wh_an2_frame *frame)
{
    return box[0].x == 0 && box[0].y == 0 && box[2].x > frame->width - 1 &&
           box[2].y > frame->height - 1;
}

static whorl_status read_region(const wh_an2_record *record, size_t number,
                                const wh_an2_frame *frame, whorl_input *input, whorl_region *region,
                                whorl_error *error)
{
    const wh_efs_box box = wh_efs_box_of(record);
    const wh_reader polygon = wh_efs_polygon_of(record);
    whorl_point corners[MAX_CORNERS];
    const size_t drawn = read_polygon(polygon, corners);
    const size_t count = drawn ? drawn : corners_of(box.size, corners);
    for (size_t i = 0; i < count; i++)
        to_pixels(box.origin, frame, &corners[i]);
    if (count == 0 || area_of(corners, count) < 1) {
        wh_input_note(input, "record %zu: 9.300 gives no region on the image, so all of it is used",
                      number + 1);
        return WHORL_OK;
    }
    if (!drawn && polygon.size)
        wh_input_note(input, "record %zu: the polygon in 9.300 is unreadable, so its box is used",
                      number + 1);
    if (!drawn && is_whole_image(corners, frame))
        return WHORL_OK;
    whorl_point *kept = malloc(count * sizeof *kept);
    if (!kept)
        return wh_fail_memory(error);
    *region = (whorl_region){memcpy(kept, corners, count * sizeof *kept), count};
    return WHORL_OK;
}

/* The standard takes an absent field for upright. Many writers just leave it out, and a mate lost
 * costs more than a wider search, so here it is unknown. */
static whorl_orientation read_orientation(wh_reader items)
{
    const int degrees = wh_an2_next_number(&items);
    const wh_reader doubt = wh_an2_item(&items);
    const int uncertainty = doubt.size ? wh_an2_number(doubt) : WHORL_USUAL_UNCERTAINTY;
    if (degrees == WH_AN2_ABSENT || uncertainty < 0 || uncertainty >= WH_EFS_ANY_ORIENTATION)
        return (whorl_orientation){0};
    return (whorl_orientation){true, remainder(degrees, 360), uncertainty};
}

whorl_status wh_efs_read_markup(const wh_an2_record *record, size_t number,
                                const wh_an2_frame *frame, whorl_input *input, whorl_print *print,
                                whorl_error *error)
{
    print->orientation = read_orientation(wh_an2_field(record, WH_EFS_ORIENTATION));

    const wh_reader tone = wh_an2_field(record, WH_EFS_TONAL_REVERSAL);
    print->light_ridges = wh_an2_says(tone, "N");
    if (wh_an2_says(tone, "P"))
        wh_input_note(input, "record %zu: the ridges are light only in parts, and are left so",
                      number + 1);

    const wh_reader side = wh_an2_field(record, WH_EFS_LATERAL_REVERSAL);
    if (wh_an2_says(side, "L"))
        print->reversal = WHORL_REVERSED_YES;
    else if (side.size)
        print->reversal = WHORL_REVERSED_MAYBE;

    return frame->width ? read_region(record, number, frame, input, &print->region, error)
                        : WHORL_OK;
}
