#include "extract/card/split.h"

#include <stdio.h>
#include <stdlib.h>

#include "extract/card/cut.h"
#include "extract/card/sheet.h"
#include "extract/ppi_rule.h"
#include "formats/input.h"
#include "whorl/cards.h"

/* An image's longer side, in inches. */
static const double LEAST_FOR_TWO = 1.05;
static const double MOST_FOR_ONE = 2.05; /* the box of a plain thumb */
static const double LEAST_FOR_CARD = 5.5;
static const double MOST_FOR_SHEET = 20;

static const double LEAST_CARD_PPI = 250;

enum {
    DRAWN_ON_BACK = 3 /* an FD-258's back shows a loop, a whorl and an arch */
};

typedef struct splitting {
    whorl_input *input;
    bool only_cards;
    bool drops_pages; /* those of a card that have no prints */
    const int *position;
    wh_writer places;
    bool after_card; /* the last image was one */
} splitting;

static double inches_of(const whorl_image *image)
{
    return fmax(image->width / image->ppi_x, image->height / image->ppi_y);
}

/* Boxes of the right size bear a resolution out, which is quicker than measuring the ridges. */
static whorl_status look_for_card(const whorl_print *print, wh_sheet *sheet, whorl_error *error)
{
    const double stated = print->image->ppi_x, guesses[] = {stated, WHORL_PPI, 2 * WHORL_PPI};
    const size_t count = print->ppi_origin == WHORL_PPI_GIVEN ? 1 : WH_COUNT(guesses);
    for (size_t i = 0; i < count; i++) {
        const double scale = guesses[i] / stated, inches = inches_of(print->image) / scale;
        if ((i && scale == 1) || guesses[i] < LEAST_CARD_PPI || inches < LEAST_FOR_CARD ||
            inches > MOST_FOR_SHEET)
            continue;
        wh_grid grid;
        WH_TRY(wh_find_grid(print->image, scale, &grid, error));
        if (grid.found)
            return wh_read_sheet(print->image, scale, &grid, sheet, error);
    }
    return WHORL_OK;
}

/* At a wrong resolution one finger could pass for two, so that is checked before they are parted.
 */
static whorl_status look_for_fingers(const whorl_print *print, wh_sheet *sheet, whorl_error *error)
{
    if (inches_of(print->image) < MOST_FOR_ONE) {
        WH_TRY(wh_count_sure_fingers(print->image, sheet, error));
        if (sheet->sure_count < 2)
            return WHORL_OK;
    }
    whorl_resolution found;
    WH_TRY(wh_choose_ppi(print, false, NULL, &found, error));
    const double scale = found.used_ppi / found.stated_ppi;
    *sheet = (wh_sheet){0};
    if (inches_of(print->image) / scale > MOST_FOR_SHEET)
        return WHORL_OK;
    return wh_read_sheet(print->image, scale, NULL, sheet, error);
}

/* Leaves a sheet without fingers for an image that is to stay whole, such as a palm or a slap. */
static whorl_status examine(const splitting *work, const whorl_print *print, wh_sheet *sheet,
                            whorl_error *error)
{
    *sheet = (wh_sheet){0};
    const int position = work->position ? *work->position : print->position;
    const bool is_stated = wh_position_narrows(position), is_slap = whorl_is_slap(position);
    if (!print->image || print->latent || print->minutia_count || print->box_count ||
        (is_stated && !is_slap && wh_finger_of(position) > WHORL_FINGERS))
        return WHORL_OK;
    WH_TRY(look_for_card(print, sheet, error));
    if (sheet->is_card || work->only_cards || is_slap ||
        inches_of(print->image) < (is_stated ? MOST_FOR_ONE : LEAST_FOR_TWO))
        return WHORL_OK;
    WH_TRY(look_for_fingers(print, sheet, error));
    sheet->count = sheet->sure_count > 1 ? sheet->count : 0;
    return WHORL_OK;
}

static whorl_note describe_card(const wh_sheet *sheet)
{
    static const char *const LYING[] = {"", " on its side", " upside down", " on its side"};
    char empty[sizeof ", 10" * WHORL_FINGERS] = "";
    int rolled = 0, plain = 0;
    for (int position = 1; position <= WHORL_FINGERS; position++) {
        const wh_card_place *next = &sheet->fingers[rolled].place;
        const size_t length = strlen(empty);
        if (rolled < sheet->count && next->impression == WH_INKED_ROLLED &&
            next->position == position)
            rolled++;
        else
            snprintf(empty + length, sizeof empty - length, "%s%d", length ? ", " : "", position);
    }
    for (int i = 0; i < sheet->count; i++)
        plain += sheet->fingers[i].place.impression == WH_INKED_PLAIN;
    const int others = sheet->count - rolled - plain;
    return wh_note("a ten-print card%s, with %d rolled and %d plain prints%s%s%s",
                   LYING[sheet->quarter_turns], rolled, plain,
                   others ? wh_note(", and %d of unknown position outside their boxes", others).text
                          : "",
                   *empty ? "; no rolled print was found for position " : "", empty);
}

static whorl_note describe(const wh_sheet *sheet)
{
    if (sheet->is_oriented)
        return describe_card(sheet);
    return wh_note("%d fingers %s, so each is a print of unknown position", sheet->count,
                   sheet->is_card ? "on a card that could be either way up"
                                  : "in an unknown layout");
}

static void note(whorl_input *input, size_t page, size_t pages, whorl_note what)
{
    wh_input_note(input, "%s shows %s", pages > 1 ? wh_note("image %zu", page + 1).text : "it",
                  what.text);
}

/* Replaces print `number`, which was `page` in the file. */
static whorl_status cut_fingers(splitting *work, size_t number, size_t page, const wh_sheet *sheet,
                                whorl_error *error)
{
    const whorl_print whole = *whorl_input_print(work->input, number);
    whorl_print *prints = calloc((size_t)sheet->count, sizeof *prints);
    whorl_status status = prints ? WHORL_OK : wh_fail_memory(error);
    for (int i = 0; i < sheet->count && status == WHORL_OK; i++) {
        const wh_card_place *found = &sheet->fingers[i].place;
        const whorl_source_place place = {.print = page,
                                          .outline = sheet->fingers[i].outline,
                                          .cut = {true, sheet->quarter_turns}};
        wh_write_bytes(&work->places, &place, sizeof place);
        whorl_image *image;
        status = wh_image_of_place(whole.image, &place, &image, error);
        if (status == WHORL_OK)
            prints[i] = (whorl_print){
                .image = image,
                .width = image->width,
                .height = image->height,
                .ppi_x = image->ppi_x,
                .ppi_y = image->ppi_y,
                .ppi_assumed = whole.ppi_assumed,
                .ppi_origin = whole.ppi_origin,
                .position = found->position,
                .impression = sheet->is_oriented ? found->impression : whole.impression,
            };
    }
    if (status == WHORL_OK)
        status = wh_input_replace(work->input, number, prints, (size_t)sheet->count, error);
    for (int i = 0; prints && status != WHORL_OK && i < sheet->count; i++)
        whorl_image_free((whorl_image *)prints[i].image);
    free(prints);
    return status;
}

/* Extracting from a whole sheet of text takes longer than from all of a card's prints. */
static const char *reason_to_drop(const splitting *work, const whorl_print *print,
                                  const wh_sheet *sheet)
{
    if (!work->drops_pages)
        return NULL;
    if (sheet->is_card)
        return sheet->count ? NULL : "a ten-print card on which no print was found";
    const bool is_back = work->after_card && print->image && !sheet->is_palm &&
                         inches_of(print->image) >= LEAST_FOR_CARD &&
                         sheet->sure_count <= DRAWN_ON_BACK;
    return is_back ? "what seems to be the back of a card" : NULL;
}

static whorl_status split_image(splitting *work, size_t page, size_t pages, whorl_error *error)
{
    const size_t count = whorl_input_count(work->input), number = count + page - pages;
    const whorl_print *print = whorl_input_print(work->input, number);
    wh_sheet sheet;
    WH_TRY(examine(work, print, &sheet, error));
    const char *reason = reason_to_drop(work, print, &sheet);
    work->after_card = sheet.is_card;
    if (reason && count == 1)
        return wh_fail(error, WHORL_ERR_POOR, "it shows %s", reason);
    if (reason) {
        note(work->input, page, pages, wh_note("%s, and is passed over", reason));
        return wh_input_replace(work->input, number, NULL, 0, error);
    }
    if (sheet.count) {
        note(work->input, page, pages, describe(&sheet));
        return cut_fingers(work, number, page, &sheet, error);
    }
    wh_write_bytes(&work->places, &(whorl_source_place){.print = page}, sizeof(whorl_source_place));
    return WHORL_OK;
}

static whorl_status split(splitting *work, whorl_error *error)
{
    const size_t pages = whorl_input_count(work->input);
    for (size_t page = 0; page < pages; page++)
        WH_TRY(split_image(work, page, pages, error));
    return work->places.failed ? wh_fail_memory(error) : WHORL_OK;
}

whorl_status wh_split_sheets(whorl_input *input, const int *position, whorl_source_place **places,
                             whorl_error *error)
{
    splitting work = {.input = input, .drops_pages = true, .position = position};
    const whorl_status status = split(&work, error);
    *places = (whorl_source_place *)work.places.data;
    return status;
}

static whorl_status split_without_places(splitting work, whorl_error *error)
{
    const whorl_status status = split(&work, error);
    wh_writer_discard(&work.places);
    return status;
}

whorl_status whorl_input_split_cards(whorl_input *input, whorl_error *error)
{
    return split_without_places((splitting){.input = input, .only_cards = true}, error);
}

whorl_status whorl_input_split_fingers(whorl_input *input, int position, whorl_error *error)
{
    return split_without_places(
        (splitting){.input = input, .position = position ? &position : NULL}, error);
}
