/* The field is "WHORL|checksum|JSON". */
#include "formats/an2/exact.h"

#include <math.h>
#include <zlib.h>

#include "base/numeric.h"
#include "formats/an2/codes.h"
#include "formats/an2/efs.h"
#include "formats/resolution.h"
#include "template/template.h"

#define SIGNATURE "WHORL"

enum {
    /* The standard leaves these fields to vendors, and names their owner in the first two. */
    OWNER_FIELD = 176,
    ALGORITHM_FIELD = 177,
    FIRST_FIELD = 180,
    LAST_FIELD = 225,

    MAX_SIZE = 2 << 20, /* ample for the most minutiae */
};

static const double SLACK = 4; /* pixels or degrees by which rounding can have moved something */

static const char *const PPI_ORIGINS[] = {[WHORL_PPI_STATED] = "stated",
                                          [WHORL_PPI_GIVEN] = "given",
                                          [WHORL_PPI_ASSUMED] = "assumed",
                                          [WHORL_PPI_NOMINAL] = "nominal",
                                          [WHORL_PPI_MEASURED] = "measured"};

static int checksum(const wh_an2_record *record)
{
    static const int COVERED[] = {WH_EFS_REGION, WH_EFS_ORIENTATION, WH_EFS_POSITIONS,
                                  WH_EFS_MINUTIAE};
    uLong sum = 0;
    for (size_t i = 0; i < WH_COUNT(COVERED); i++) {
        const wh_reader field = wh_an2_field(record, COVERED[i]);
        sum = field.size ? crc32_z(sum, field.data, field.size) : sum;
    }
    return (int)(sum & INT32_MAX);
}

/* The field's number, valid or not, and what follows its signature. */
static int find_own(const wh_an2_record *record, wh_reader *items)
{
    wh_an2_tagged field;
    for (wh_reader body = record->body; wh_an2_next_field(&body, &field);) {
        *items = field.value;
        if (field.number >= FIRST_FIELD && field.number <= LAST_FIELD &&
            wh_an2_says(wh_an2_item(items), SIGNATURE))
            return field.number;
    }
    return 0;
}

static int find_valid(const wh_an2_record *record, wh_reader *text)
{
    wh_reader items;
    const int number = find_own(record, &items);
    if (!number || wh_an2_next_number(&items) != checksum(record))
        return 0;
    *text = wh_an2_item(&items);
    return text->size && text->size <= MAX_SIZE ? number : 0;
}

int wh_an2_exact_field(const wh_an2_record *record)
{
    wh_reader text;
    return find_valid(record, &text);
}

json_t *wh_an2_exact_open(const wh_an2_record *record)
{
    wh_reader text;
    if (!find_valid(record, &text))
        return NULL;
    return json_loadb((const char *)text.data, text.size, 0, NULL);
}

static double number_at(const json_t *list, size_t index)
{
    return json_number_value(json_array_get(list, index));
}

static whorl_point point_of(const json_t *list)
{
    return (whorl_point){number_at(list, 0), number_at(list, 1)};
}

void wh_an2_exact_labels(const json_t *exact, bool *latent, whorl_positions *positions)
{
    if (!exact)
        return;
    *latent |= json_is_true(json_object_get(exact, "latent"));
    const json_t *list = json_object_get(exact, "positions");
    *positions = (whorl_positions){0};
    for (size_t i = 0; i < json_array_size(list); i++)
        wh_an2_add_position(positions, (int)fmax(fmin(number_at(list, i), INT8_MAX), -1));
}

/* Moves a point of the print to the first two numbers of `stored`, if it is that one. */
static bool refine_point(const json_t *stored, whorl_point scale, const whorl_image *image,
                         double *x, double *y)
{
    const whorl_point at = {number_at(stored, 0) * scale.x, number_at(stored, 1) * scale.y};
    if (!(hypot(at.x - *x, at.y - *y) < SLACK) || at.x < 0 || at.y < 0 ||
        (image && !wh_image_holds(image, at.x, at.y)))
        return false;
    *x = at.x;
    *y = at.y;
    return true;
}

static void refine_angle(double exact, double *degrees)
{
    if (fabs(exact) <= 360 && fabs(remainder(exact - *degrees, 360)) < SLACK)
        *degrees = exact;
}

static void refine_minutiae(const json_t *list, whorl_point scale, whorl_print *print)
{
    for (size_t i = 0; i < print->minutia_count && i < json_array_size(list); i++) {
        whorl_minutia *minutia = (whorl_minutia *)&print->minutiae[i];
        const json_t *stored = json_array_get(list, i);
        if (!refine_point(stored, scale, print->image, &minutia->x, &minutia->y))
            continue;
        refine_angle(wh_stretch_direction(number_at(stored, 2), scale.x, scale.y), &minutia->angle);
        minutia->angle += minutia->angle < 0 ? 360 : 0;
        minutia->quality = (int)fmax(fmin(number_at(stored, 3), WH_MAX_QUALITY), 0);
    }
}

static void refine_resolution(const json_t *exact, whorl_print *print)
{
    const whorl_point ppi = point_of(json_object_get(exact, "ppi"));
    const char *origin = json_string_value(json_object_get(exact, "ppi_origin"));
    if (!(hypot(ppi.x - print->ppi_x, ppi.y - print->ppi_y) < 1) || !origin ||
        !wh_ppi_believable(ppi.x) || !wh_ppi_believable(ppi.y))
        return;
    print->ppi_x = ppi.x;
    print->ppi_y = ppi.y;
    for (size_t i = 0; i < WH_COUNT(PPI_ORIGINS); i++)
        if (strcmp(origin, PPI_ORIGINS[i]) == 0)
            print->ppi_origin = (whorl_ppi_origin)i;
}

void wh_an2_exact_refine(const json_t *exact, const wh_an2_frame *frame, whorl_print *print)
{
    const whorl_point written = point_of(json_object_get(exact, "frame"));
    if (!wh_ppi_believable(written.x) || !wh_ppi_believable(written.y))
        return;
    const whorl_point scale = {frame->ppi.x / written.x, frame->ppi.y / written.y};
    print->automatic = json_is_true(json_object_get(exact, "automatic"));
    refine_minutiae(json_object_get(exact, "minutiae"), scale, print);
    for (size_t i = 0; i < print->region.corner_count; i++) {
        whorl_point *corner = (whorl_point *)&print->region.corners[i];
        refine_point(json_array_get(json_object_get(exact, "region"), i), scale, print->image,
                     &corner->x, &corner->y);
    }
    const json_t *orientation = json_object_get(exact, "orientation");
    if (print->orientation.known && number_at(orientation, 1) >= 0) {
        refine_angle(remainder(number_at(orientation, 0), 360), &print->orientation.degrees);
        refine_angle(number_at(orientation, 1), &print->orientation.uncertainty);
    }
    if (print->image)
        refine_resolution(exact, print);
}

/* Takes over both, and gives NULL if memory has run out. */
static json_t *appended(json_t *list, json_t *item)
{
    if (json_array_append_new(list, item) != 0)
        json_decrefp(&list);
    return list;
}

static json_t *describe(const whorl_print *print, whorl_point frame_ppi)
{
    json_t *minutiae = json_array(), *region = json_array(), *positions = json_array();
    for (size_t i = 0; i < print->minutia_count; i++) {
        const whorl_minutia *each = &print->minutiae[i];
        minutiae =
            appended(minutiae, json_pack("[fffi]", each->x, each->y, each->angle, each->quality));
    }
    for (size_t i = 0; i < print->region.corner_count; i++)
        region = appended(
            region, json_pack("[ff]", print->region.corners[i].x, print->region.corners[i].y));
    const whorl_positions stated = wh_an2_positions_of(print);
    for (size_t i = 0; i < stated.count; i++)
        positions = appended(positions, json_integer(stated.items[i]));
    const size_t origin = (size_t)print->ppi_origin % WH_COUNT(PPI_ORIGINS);
    return json_pack("{s[ff] s[ff] ss sb sb so so* so so}", "frame", frame_ppi.x, frame_ppi.y,
                     "ppi", print->ppi_x, print->ppi_y, "ppi_origin", PPI_ORIGINS[origin], "latent",
                     print->latent, "automatic", print->automatic, "positions", positions,
                     "orientation",
                     json_pack("[ff]", print->orientation.degrees, print->orientation.uncertainty),
                     "region", region, "minutiae", minutiae);
}

static int append_text(const char *text, size_t size, void *out)
{
    wh_write_bytes(out, text, size);
    return 0;
}

whorl_status wh_an2_exact_write(wh_an2_draft *draft, const whorl_print *print,
                                whorl_point frame_ppi, whorl_error *error)
{
    wh_reader items;
    int number = find_own(&draft->record, &items);
    for (int vacant = LAST_FIELD; !number && vacant >= FIRST_FIELD; vacant--)
        number = wh_an2_field(&draft->record, vacant).size ? 0 : vacant;
    if (!number)
        return wh_fail(error, WHORL_ERR_LIMIT, "its Type-9 record has no vendor's field to spare");
    if (!wh_an2_field(&draft->record, OWNER_FIELD).size) {
        wh_an2_set_text(draft, OWNER_FIELD, "Whorl");
        wh_an2_set_text(draft, ALGORITHM_FIELD, "Whorl" WH_AN2_ITEM "%s", whorl_version());
    }
    wh_writer value = {0};
    wh_write_text(&value, SIGNATURE WH_AN2_ITEM "%d" WH_AN2_ITEM, checksum(&draft->record));
    json_t *described = describe(print, frame_ppi);
    value.failed |=
        !described || json_dump_callback(described, append_text, &value, JSON_COMPACT) != 0;
    json_decref(described);
    wh_an2_set(draft, number, &value);
    return WHORL_OK;
}
