#include "formats/an2/codes.h"

#include "formats/resolution.h"
#include "template/position.h"

enum {
    PER_INCH = 1,
    PER_CENTIMETRE = 2,
};

void wh_an2_add_position(whorl_positions *list, int position)
{
    if (position < 0 || position > WHORL_POSITION_MAX)
        return;
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == position)
            return;
    if (list->count < WHORL_MAX_POSITIONS)
        list->items[list->count++] = position;
    else
        list->items[WHORL_MAX_POSITIONS - 1] = WHORL_POSITION_UNKNOWN;
}

whorl_positions wh_an2_positions(wh_reader field)
{
    whorl_positions list = {0};
    while (wh_reader_left(&field)) {
        wh_reader subfield = wh_an2_subfield(&field);
        wh_an2_add_position(&list, wh_an2_next_number(&subfield));
    }
    return list;
}

void wh_an2_place(whorl_print *print, const whorl_positions *list)
{
    print->position = list->count == 1 ? list->items[0] : WHORL_POSITION_UNKNOWN;
    print->candidates = list->count > 1 ? *list : (whorl_positions){0};
}

whorl_positions wh_an2_positions_of(const whorl_print *print)
{
    return print->candidates.count ? print->candidates : (whorl_positions){{print->position}, 1};
}

int wh_an2_impression(int code)
{
    return code >= 0 && code <= WH_MAX_IMPRESSION ? code : WHORL_IMPRESSION_UNKNOWN;
}

bool wh_an2_is_latent(int impression)
{
    const bool finger = impression >= 4 && impression <= 7;
    const bool palm = impression >= 12 && impression <= 15;
    const bool sole_or_unknown = impression >= 32 && impression <= 39;
    return finger || palm || sole_or_unknown;
}

whorl_point wh_an2_resolution(const wh_an2_record *record, int unit_field)
{
    const int code = wh_an2_field_number(record, unit_field);
    if (code != PER_INCH && code != PER_CENTIMETRE)
        return (whorl_point){0, 0};
    const double unit = code == PER_INCH ? WH_INCH : WH_CENTIMETRE;
    const whorl_point ppi = {wh_ppi_meant(wh_an2_field_number(record, unit_field + 1), unit),
                             wh_ppi_meant(wh_an2_field_number(record, unit_field + 2), unit)};
    return wh_ppi_believable(ppi.x) && wh_ppi_believable(ppi.y) ? ppi : (whorl_point){0, 0};
}
