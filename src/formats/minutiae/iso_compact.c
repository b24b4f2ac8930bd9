/* The compact card form of ISO/IEC 19794-2: three bytes a minutia and nothing else, so it is read
 * only when named. */
#include <stdlib.h>

#include "base/reader.h"
#include "formats/input.h"
#include "formats/minutiae/fmr.h"
#include "template/angle.h"

enum {
    MINUTIA_SIZE = 3,
    CARD_PPI = 254, /* its unit is 0.1 mm */
    ANGLE_BITS = 6,
    TURN = 1 << ANGLE_BITS,
};

/* The card's lengths are absolute, so a resolution that the caller gives changes only the unit. */
static whorl_print frame_for(const whorl_read_options *given)
{
    whorl_print print = {
        .ppi_x = CARD_PPI, .ppi_y = CARD_PPI, .impression = WHORL_IMPRESSION_UNKNOWN};
    if (given->ppi != 0) {
        print.ppi_x = given->ppi;
        print.ppi_y = given->ppi_y != 0 ? given->ppi_y : given->ppi;
    } else if (given->marked_on) {
        print.ppi_x = given->marked_on->ppi_x;
        print.ppi_y = given->marked_on->ppi_y;
    }
    return print;
}

static bool read_minutia(wh_reader *in, whorl_point scale, whorl_minutia *minutia)
{
    minutia->x = wh_read_be(in, 1) * scale.x;
    minutia->y = wh_read_be(in, 1) * scale.y;
    const uint32_t type_and_angle = wh_read_be(in, 1);
    const double angle = (type_and_angle % TURN) * 360.0 / TURN;
    minutia->angle = fmod(wh_stretch_direction(angle, scale.x, scale.y) + 360, 360);
    minutia->type = (whorl_minutia_type)(type_and_angle >> ANGLE_BITS);
    return type_and_angle >> ANGLE_BITS <= WHORL_MINUTIA_BIFURCATION;
}

static whorl_status read_card(wh_span file, whorl_input *input, whorl_error *error)
{
    whorl_print print = frame_for(wh_input_options(input));
    print.minutia_count = file.size / MINUTIA_SIZE;
    if (file.size % MINUTIA_SIZE || !print.minutia_count ||
        print.minutia_count > WH_FMR_MAX_MINUTIAE)
        return wh_fail(error, WHORL_ERR_FORMAT,
                       "%zu bytes are no compact card, which has %d for each of up to %d minutiae",
                       file.size, MINUTIA_SIZE, WH_FMR_MAX_MINUTIAE);
    whorl_minutia *minutiae = calloc(print.minutia_count, sizeof *minutiae);
    if (!minutiae)
        return wh_fail_memory(error);
    const whorl_point scale = {print.ppi_x / CARD_PPI, print.ppi_y / CARD_PPI};
    wh_reader in = wh_reader_on(file.data, file.size);
    for (size_t i = 0; i < print.minutia_count; i++)
        if (!read_minutia(&in, scale, &minutiae[i])) {
            free(minutiae);
            return wh_fail(error, WHORL_ERR_FORMAT,
                           "not a compact card: minutia %zu has no valid type", i + 1);
        }
    print.minutiae = minutiae;
    return wh_input_add(input, print, error);
}

const wh_format wh_format_iso_compact = {
    .name = "iso-card",
    .read = read_card,
};
