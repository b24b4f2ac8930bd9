/* Which finger is which in a slap. A wrong position hides a print from a search by finger, and an
 * unknown one does not, so any doubt leaves them all unknown. */
#include "whorl/slap.h"

#include "extract/card/sheet.h"
#include "extract/slap/tips.h"
#include "template/position.h"

enum {
    HAND = 4,
    MAX_INCHES = 12, /* more is a whole card, or a wrong resolution */
    /* These are in cells. */
    BEVEL = 9,
    EDGE = 10,
    LEVEL_SLACK = 8,
    MOST_PITCH = 62,
    WIDEST_PLAIN = 54, /* with its outline's margin */
};

/* The fingers that a slap should show, from left to right. */
typedef struct layout {
    int positions[HAND];
    int count;
} layout;

static layout expected_fingers(const whorl_print *print)
{
    const whorl_positions whole = wh_fingers_in(print->position);
    layout present = {0};
    for (size_t i = 0; i < whole.count; i++) {
        bool missing = false;
        for (size_t k = 0; k < print->missing.count; k++)
            missing |= print->missing.items[k] == whole.items[i];
        if (!missing)
            present.positions[present.count++] = whole.items[i];
    }
    return present;
}

/* Four tips make an arch, whose lower end is the little finger. */
static const char *doubt_of_shape(const wh_tip *tips, bool right_hand)
{
    const float index = tips[right_hand ? 0 : HAND - 1].top;
    const float little = tips[right_hand ? HAND - 1 : 0].top;
    if (tips[1].top + tips[2].top > index + little + LEVEL_SLACK)
        return "the slap may be upside down";
    if (index > little + LEVEL_SLACK)
        return "the slap looks like the other hand's";
    for (int i = 1; i < HAND; i++)
        if (tips[i].centre - tips[i - 1].centre > MOST_PITCH)
            return "the slap has a gap as wide as a finger";
    return NULL;
}

static const char *doubt_of_count(int count, int expected)
{
    if (count < expected)
        return "the slap shows too few fingers to tell which is which";
    return count > expected ? "the slap shows more fingers than it should" : NULL;
}

static const char *find_doubt(const whorl_print *print, const wh_hand *hand, const layout *expected)
{
    if (hand->count != expected->count)
        return doubt_of_count(hand->count, expected->count);
    return hand->count == HAND
               ? doubt_of_shape(hand->tips, print->position == WHORL_POSITION_RIGHT_SLAP)
               : NULL;
}

static whorl_point on_image(const whorl_image *image, double x, double y)
{
    return (whorl_point){round(fmin(fmax(x, 0), image->width)),
                         round(fmin(fmax(y, 0), image->height))};
}

static whorl_outline outline_of_tip(const whorl_image *image, float tilt, const wh_tip *tip)
{
    const float corners[WHORL_OUTLINE_CORNERS][2] = {
        {tip->left, tip->top + BEVEL},     {tip->left + BEVEL, tip->top},
        {tip->right - BEVEL, tip->top},    {tip->right, tip->top + BEVEL},
        {tip->right, tip->bottom - BEVEL}, {tip->right - BEVEL, tip->bottom},
        {tip->left + BEVEL, tip->bottom},  {tip->left, tip->bottom - BEVEL},
    };
    whorl_outline outline = {.corner_count = WHORL_OUTLINE_CORNERS};
    for (int i = 0; i < WHORL_OUTLINE_CORNERS; i++) {
        const whorl_point at = wh_from_hand(tilt, corners[i][0], corners[i][1]);
        outline.corners[i] = on_image(image, image->width / 2.0 + at.x * image->ppi_x / WH_SLAP_CPI,
                                      image->height / 2.0 + at.y * image->ppi_y / WH_SLAP_CPI);
    }
    return outline;
}

/* A slap cut from a card often has the rim of the next box's print at its side. */
static void drop_intruders(int width, int expected, wh_hand *hand)
{
    wh_hand inner = {.tilt = hand->tilt};
    for (const wh_tip *tip = hand->tips; tip < hand->tips + hand->count; tip++) {
        const whorl_point at = wh_from_hand(hand->tilt, tip->centre, (tip->top + tip->bottom) / 2);
        if (fabs(at.x) < width / 2.0 - EDGE)
            inner.tips[inner.count++] = *tip;
    }
    if (inner.count == expected)
        *hand = inner;
}

static bool is_rolled(const whorl_image *image, const whorl_outline *outline)
{
    double left = INFINITY, right = 0;
    for (size_t i = 0; i < outline->corner_count; i++) {
        left = fmin(left, outline->corners[i].x);
        right = fmax(right, outline->corners[i].x);
    }
    return (right - left) / image->ppi_x * WH_SLAP_CPI > WIDEST_PLAIN;
}

/* A thumb may be rolled, and then is as wide as two fingers. Its core tells it apart. */
static whorl_status find_thumbs(const whorl_image *image, const layout *expected, whorl_slap *slap,
                                whorl_error *error)
{
    wh_sheet sheet;
    WH_TRY(wh_read_sheet(image, 1, NULL, &sheet, error));
    if (sheet.quarter_turns)
        return WHORL_OK;
    /* One that is missed, or a joint that is taken for one, is better judged by shape. */
    if (sheet.count != expected->count &&
        !(sheet.count == 1 && is_rolled(image, &sheet.fingers[0].outline)))
        return WHORL_OK;
    slap->doubt = doubt_of_count(sheet.count, expected->count);
    for (int i = 0; i < sheet.count; i++)
        slap->fingers[slap->count++] =
            (whorl_slap_finger){slap->doubt ? WHORL_POSITION_UNKNOWN : expected->positions[i],
                                sheet.fingers[i].outline};
    return WHORL_OK;
}

static whorl_status find_fingers(const whorl_print *print, whorl_slap *slap, whorl_error *error)
{
    const whorl_image *image = print->image;
    if (image->width > MAX_INCHES * image->ppi_x || image->height > MAX_INCHES * image->ppi_y)
        return wh_fail(error, WHORL_ERR_LIMIT,
                       "a slap is at most %d inches to a side; is its resolution right?",
                       MAX_INCHES);
    const layout expected = expected_fingers(print);
    if (print->position == WHORL_POSITION_THUMBS)
        WH_TRY(find_thumbs(image, &expected, slap, error));
    if (slap->count)
        return WHORL_OK;
    wh_plane skin;
    wh_hand hand = {0};
    whorl_status status = wh_slap_skin(image, &skin, error);
    if (status == WHORL_OK)
        status = wh_find_tips(&skin, &hand, error);
    if (status == WHORL_OK && expected.count > 0)
        drop_intruders(skin.width, expected.count, &hand);
    wh_plane_free(&skin);
    WH_TRY(status);
    if (hand.count == 0)
        return wh_fail(error, WHORL_ERR_POOR, "no finger was found in the slap");

    slap->doubt = find_doubt(print, &hand, &expected);
    for (int i = 0; i < hand.count; i++)
        slap->fingers[slap->count++] =
            (whorl_slap_finger){slap->doubt ? WHORL_POSITION_UNKNOWN : expected.positions[i],
                                outline_of_tip(image, hand.tilt, &hand.tips[i])};
    return WHORL_OK;
}

static whorl_slap_finger finger_in_box(const whorl_image *image, const whorl_finger_box *box)
{
    return (whorl_slap_finger){
        box->position,
        {{on_image(image, box->left, box->top), on_image(image, box->right, box->top),
          on_image(image, box->right, box->bottom), on_image(image, box->left, box->bottom)},
         4},
    };
}

whorl_status whorl_split_slap(const whorl_print *print, whorl_slap *slap, whorl_error *error)
{
    *slap = (whorl_slap){0};
    if (!print->image || !whorl_is_slap(print->position) || print->box_count > WHORL_FINGERS)
        return wh_fail(error, WHORL_ERR_ARGUMENT,
                       "a slap is an image with position 13 to 15 or 40 to 50");
    for (size_t i = 0; i < print->box_count; i++)
        slap->fingers[slap->count++] = finger_in_box(print->image, &print->boxes[i]);
    return slap->count ? WHORL_OK : find_fingers(print, slap, error);
}
