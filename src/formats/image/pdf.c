/* PDF, through Poppler's programs, whose library is under the GPL. Each page is drawn at the
 * resolution of its largest image. Taking the images out instead would miss that a scan is turned,
 * flipped, cut into strips or made of layers. */
#include <math.h>

#include "formats/image/converter.h"
#include "formats/partial_read.h"
#include "formats/resolution.h"
#include "os/text/decimal.h"

#define TEXT_OF(number) #number
#define AS_TEXT(number) TEXT_OF(number)

enum {
    NUMBER_SIZE = 24
};

/* An image that reaches the very edge of a pixel is stretched into the next one, which blurs it. */
static const double JUST_SHORT = 1 - 2e-5;

/* An image that fills the page, either way round, is given back pixel for pixel. */
static whorl_point resolution_of(const wh_listed_page *shown)
{
    const whorl_point image = shown->pixels, inches = shown->inches, listed = shown->ppi;
    if (fabs(image.x / inches.x - listed.x) < 1 && fabs(image.y / inches.y - listed.y) < 1)
        return (whorl_point){image.x / inches.x, image.y / inches.y};
    if (fabs(image.x / inches.y - listed.x) < 1 && fabs(image.y / inches.x - listed.y) < 1)
        return (whorl_point){image.y / inches.x, image.x / inches.y};
    return (whorl_point){fmax(listed.x, listed.y), fmax(listed.x, listed.y)};
}

static whorl_status draw_page(wh_converter *converter, size_t number, const wh_listed_page *shown,
                              const whorl_input *input, whorl_image **image, whorl_error *error)
{
    if (shown->pixels.x == 0)
        return wh_fail(error, WHORL_ERR_FORMAT, "it holds no image");
    const whorl_point ppi = resolution_of(shown);
    const whorl_point size = {round(shown->inches.x * ppi.x), round(shown->inches.y * ppi.y)};
    WH_TRY(wh_check_announced(input, size, ppi, error));

    char which[NUMBER_SIZE], across[WH_DECIMAL_SIZE + 1] = "", down[WH_DECIMAL_SIZE + 1] = "";
    snprintf(which, sizeof which, "%zu", number);
    wh_decimal_write((float)(ppi.x * JUST_SHORT), across);
    wh_decimal_write((float)(ppi.y * JUST_SHORT), down);
    /* clang-format off */
    const char *const arguments[] = {
        "pdftoppm", converter->file, "-f", which, "-l", which, "-rx", across, "-ry", down,
        "-cropbox", "-W", AS_TEXT(WHORL_IMAGE_MAX_SIDE), "-H", AS_TEXT(WHORL_IMAGE_MAX_SIDE),
        wh_input_keeps_originals(input) ? NULL : "-gray", NULL,
    };
    /* clang-format on */
    whorl_bytes pnm;
    WH_TRY(wh_converter_run(converter, arguments, &pnm, error));
    const whorl_status status =
        wh_read_converted(input, (wh_span){pnm.data, pnm.size}, image, error);
    whorl_bytes_free(&pnm);
    if (status == WHORL_OK)
        wh_state_resolution(*image, ppi.x, ppi.y, WH_INCH);
    return status;
}

static whorl_status convert_pages(wh_converter *converter, whorl_input *input, whorl_error *error)
{
    wh_listing pdf = {0};
    char last[NUMBER_SIZE];
    snprintf(last, sizeof last, "%d", WHORL_MAX_PRINTS_PER_FILE + 1);
    WH_TRY(wh_converter_list(converter,
                             (const char *const[]){"pdfinfo", "-l", last, converter->file, NULL},
                             wh_read_pdfinfo, &pdf, error));
    WH_TRY(wh_converter_list(converter,
                             (const char *const[]){"pdfimages", "-list", converter->file, NULL},
                             wh_read_pdfimages, &pdf, error));
    wh_partial_read pages = {.input = input, .noun = "page"};
    for (size_t i = 0; i < pdf.count; i++) {
        whorl_image *image = NULL;
        whorl_error cause;
        const whorl_status status =
            draw_page(converter, i + 1, &pdf.pages[i], input, &image, &cause);
        if (status == WHORL_OK)
            WH_TRY(wh_input_add_image(input, image, status, error));
        /* It draws what it can, and complains alike of a damaged scan and of a missing font. */
        if (status == WHORL_OK && converter->complained)
            wh_input_note(input, "page %zu has a fault, and may not be drawn whole", i + 1);
        WH_TRY(wh_partial_read_count(&pages, status, &cause, error));
    }
    return wh_partial_read_finish(&pages, error);
}

static whorl_status read_pdf(wh_span file, whorl_input *input, whorl_error *error)
{
    return wh_convert((wh_converter){.kind = "PDF", .package = "poppler-utils"}, convert_pages,
                      file, input, error);
}

static bool is_pdf(wh_span file)
{
    return WH_STARTS_WITH(file, "%PDF-");
}

const wh_format wh_format_pdf = {
    .name = "pdf",
    .recognises = is_pdf,
    .read = read_pdf,
    .converted = true,
};
