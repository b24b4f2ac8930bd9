/* A bare list has no signature, so it is read only when named. */
#include "formats/minutiae/iso_compact.h"

#include <stdlib.h>

#include "formats/minutiae/fmr.h"
#include "formats/tlv.h"
#include "template/angle.h"

enum {
    COMPACT_PPI = 254, /* its unit is 0.1 mm */
    COMPACT_TURN = 64,
    NORMAL_PPI = 2540,
    NORMAL_TURN = 256,
};

/* The card's lengths are absolute, so a resolution that the caller gives changes only the unit. */
static whorl_print frame_for(const whorl_read_options *given, double unit_ppi)
{
    whorl_print print = {
        .ppi_x = unit_ppi, .ppi_y = unit_ppi, .impression = WHORL_IMPRESSION_UNKNOWN};
    if (given->ppi != 0) {
        print.ppi_x = given->ppi;
        print.ppi_y = given->ppi_y != 0 ? given->ppi_y : given->ppi;
    } else if (given->marked_on) {
        print.ppi_x = given->marked_on->ppi_x;
        print.ppi_y = given->marked_on->ppi_y;
    }
    return print;
}

/* In the card's own units. Returns whether it is valid. */
static bool read_minutia(wh_reader *in, wh_card_size size, whorl_minutia *minutia)
{
    const size_t width = size == WH_CARD_COMPACT ? 1 : 2;
    const uint32_t x = wh_read_be(in, width), y = wh_read_be(in, width), last = wh_read_be(in, 1);
    const uint32_t turn = size == WH_CARD_COMPACT ? COMPACT_TURN : NORMAL_TURN;
    const uint32_t type = size == WH_CARD_COMPACT ? last / turn : x >> WH_FMR_COORDINATE_BITS;
    *minutia = (whorl_minutia){.x = x & WH_FMR_MAX_COORDINATE,
                               .y = y,
                               .angle = (last % turn) * 360.0 / turn,
                               .type = (whorl_minutia_type)type};
    return type <= WHORL_MINUTIA_BIFURCATION && y <= WH_FMR_MAX_COORDINATE;
}

static bool is_valid(wh_reader list, wh_card_size size)
{
    bool valid = list.size && list.size % size == 0 && list.size / size <= WH_FMR_MAX_MINUTIAE;
    for (whorl_minutia minutia; valid && wh_reader_left(&list);)
        valid = read_minutia(&list, size, &minutia);
    return valid;
}

whorl_status wh_read_card(wh_reader list, wh_card_size size, whorl_input *input, whorl_error *error)
{
    const bool compact = size != WH_CARD_NORMAL && is_valid(list, WH_CARD_COMPACT);
    const bool normal = size != WH_CARD_COMPACT && is_valid(list, WH_CARD_NORMAL);
    if (compact && normal)
        return wh_fail(error, WHORL_ERR_FORMAT,
                       "ambiguous: these %zu bytes fit both the compact and the normal card size; "
                       "export an ISO 19794-2 record",
                       list.size);
    if (!compact && !normal)
        return wh_fail(error, WHORL_ERR_FORMAT,
                       "%zu bytes are no card's list of up to %d valid minutiae, of 3 bytes each "
                       "(compact) or 5 (normal)",
                       list.size, WH_FMR_MAX_MINUTIAE);
    size = compact ? WH_CARD_COMPACT : WH_CARD_NORMAL;
    const double unit_ppi = compact ? COMPACT_PPI : NORMAL_PPI;
    whorl_print print = frame_for(wh_input_options(input), unit_ppi);
    print.minutia_count = list.size / size;
    whorl_minutia *minutiae = calloc(print.minutia_count, sizeof *minutiae);
    if (!minutiae)
        return wh_fail_memory(error);
    const whorl_point scale = {print.ppi_x / unit_ppi, print.ppi_y / unit_ppi};
    for (whorl_minutia *each = minutiae; each < minutiae + print.minutia_count; each++) {
        read_minutia(&list, size, each);
        each->x *= scale.x;
        each->y *= scale.y;
        each->angle = fmod(wh_stretch_direction(each->angle, scale.x, scale.y) + 360, 360);
    }
    print.minutiae = minutiae;
    return wh_input_add(input, print, error);
}

/* It may have kept just its innermost tag. */
static whorl_status read_card(wh_span file, whorl_input *input, whorl_error *error)
{
    const wh_reader bare = wh_reader_on(file.data, file.size);
    wh_reader rest = bare;
    const wh_tlv item = wh_read_tlv(&rest);
    const bool tagged =
        (item.tag == WH_CARD_STANDARD_DATA || item.tag == WH_CARD_MINUTIAE) && item.whole &&
        !wh_reader_left(&rest) &&
        (is_valid(item.value, WH_CARD_COMPACT) || is_valid(item.value, WH_CARD_NORMAL));
    return wh_read_card(tagged ? item.value : bare, WH_CARD_UNSTATED, input, error);
}

const wh_format wh_format_iso_compact = {
    .name = "iso-card",
    .read = read_card,
};
