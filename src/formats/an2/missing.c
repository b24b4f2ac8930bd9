#include "formats/an2/missing.h"

#include "formats/an2/codes.h"
#include "template/position.h"

enum {
    FINGER_FIELD = 18,
    TEXT_FIELD = 84,
};

typedef struct absences {
    whorl_positions amputated, unprintable;
} absences;

static void gather(const wh_an2_record *record, absences *found)
{
    if (record->type != WH_AN2_FINGER && record->type != WH_AN2_TEXT)
        return;
    wh_reader field = wh_an2_field(record, record->type == WH_AN2_TEXT ? TEXT_FIELD : FINGER_FIELD);
    while (wh_reader_left(&field)) {
        wh_reader items = wh_an2_subfield(&field);
        const int finger = wh_an2_next_number(&items);
        const wh_reader reason = wh_an2_item(&items);
        if (finger < 1 || finger > WHORL_FINGERS)
            continue;
        if (wh_an2_says(reason, "XX"))
            wh_an2_add_position(&found->amputated, finger);
        else if (wh_an2_says(reason, "UP"))
            wh_an2_add_position(&found->unprintable, finger);
    }
}

whorl_positions wh_an2_note_missing(const wh_an2_records *records, whorl_input *input)
{
    absences all = {0};
    for (size_t i = 0; i < records->count; i++)
        gather(&records->items[i], &all);
    for (size_t i = 0; i < all.amputated.count; i++)
        wh_input_note(input, "finger %d is marked as amputated", all.amputated.items[i]);
    for (size_t i = 0; i < all.unprintable.count; i++)
        wh_input_note(input, "finger %d is marked as bandaged or unprintable",
                      all.unprintable.items[i]);
    return all.amputated;
}

whorl_positions wh_an2_missing_from(const whorl_print *print, const wh_an2_record *record,
                                    const whorl_positions *amputated)
{
    absences own = {0};
    gather(record, &own);
    whorl_positions missing = own.amputated;
    for (size_t i = 0; i < own.unprintable.count; i++)
        wh_an2_add_position(&missing, own.unprintable.items[i]);
    for (size_t i = 0; i < amputated->count; i++)
        if (whorl_is_slap(print->position) && wh_may_show(print->position, amputated->items[i]))
            wh_an2_add_position(&missing, amputated->items[i]);
    return missing;
}
