/* A libFuzzer target for each parser. WHORL_FUZZ names the one to run; without it they are listed.
 * See scripts/fuzz. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

#include "base/numeric.h"
#include "common/tokens_file.h"
#include "formats/image/exif.h"
#include "formats/image/listing.h"
#include "formats/input.h"
#include "formats/text/matrix.h"
#include "formats/text/xml.h"
#include "image/orient.h"
#include "liveness/face/detect.h"
#include "liveness/lbptop/table.h"
#include "server/http/form.h"
#include "server/routes/markup_json.h"
#include "whorl/whorl.h"

enum {
    PATH_SIZE = 32
};

typedef struct target {
    const char *name;
    void (*parse)(const struct target *self, wh_span file);
    const wh_format *formats[4]; /* that it is about */
} target;

static const target *chosen;
static volatile unsigned sink;

static void require(bool holds)
{
    if (!holds)
        abort();
}

/* A message never passes on a file's control characters. */
static void check_message(const char *message)
{
    require(*message);
    for (; *message; message++)
        require((unsigned char)*message >= ' ' && *message != '\x7f');
}

static void check_print(const whorl_print *print)
{
    require(print->ppi_x >= WHORL_MIN_PPI && print->ppi_x <= WHORL_MAX_PPI);
    require(print->ppi_y >= WHORL_MIN_PPI && print->ppi_y <= WHORL_MAX_PPI);
    require(print->minutia_count <= WHORL_MAX_MINUTIAE);
    if (print->image) {
        require(print->width == print->image->width && print->height == print->image->height);
        require(print->width > 0 && print->width <= WHORL_IMAGE_MAX_SIDE);
        require(print->height > 0 && print->height <= WHORL_IMAGE_MAX_SIDE);
        sink += print->image->pixels[wh_image_area(print->image) - 1];
    }
    for (size_t i = 0; i < print->minutia_count; i++)
        require(isfinite(print->minutiae[i].x + print->minutiae[i].y + print->minutiae[i].angle));
    whorl_template *features = NULL;
    if (print->minutiae)
        whorl_template_import(print, &features, NULL);
    whorl_template_free(features);
}

/* Writing a changed print back parses the fields that reading passes over. */
static void rewrite(whorl_print print)
{
    static const whorl_point CORNERS[] = {{0, 0}, {1, 0}, {1, 1}};
    print.ppi_x = print.ppi_y = 3 * WHORL_MIN_PPI;
    print.ppi_assumed = false;
    print.region = (whorl_region){CORNERS, WH_COUNT(CORNERS)};
    print.minutia_count -= print.minutia_count > 1;
    print.position = 1;
    whorl_bytes bytes;
    if (whorl_views_to_bytes(&print, 1, "an2", &bytes, NULL) == WHORL_OK)
        whorl_bytes_free(&bytes);
}

static void read_prints(wh_span file, const whorl_read_options *options)
{
    whorl_input *input;
    whorl_error error;
    if (whorl_read_bytes(file.data, file.size, options, &input, &error) != WHORL_OK) {
        check_message(error.message);
        return;
    }
    require(whorl_input_count(input) > 0);
    for (size_t i = 0; i < whorl_input_count(input); i++)
        check_print(whorl_input_print(input, i));
    if (whorl_input_print(input, 0)->source)
        rewrite(*whorl_input_print(input, 0));
    for (size_t i = 0; i < whorl_input_note_count(input); i++)
        check_message(whorl_input_note(input, i));
    whorl_input_free(input);
}

static void parse_prints(const target *self, wh_span file)
{
    const wh_format *format;
    if (wh_format_for(file, NULL, &format, NULL) != WHORL_OK)
        return;
    for (size_t i = 0; i < WH_COUNT(self->formats); i++)
        if (self->formats[i] == format)
            read_prints(file, NULL);
}

static void parse_xml(const target *self, wh_span file)
{
    if (wh_xml_root_is(file, "*"))
        parse_prints(self, file);
}

/* For formats that must be named. Other files would only repeat the other targets' work. */
static void parse_named(const target *self, wh_span file)
{
    const wh_format *format;
    if (wh_format_for(file, NULL, &format, NULL) == WHORL_OK && format != &wh_format_xyt)
        return;
    read_prints(file, NULL);
    whorl_image *image;
    require(wh_image_new(40, 30, &image, NULL) == WHORL_OK);
    image->ppi_x = image->ppi_y = 2 * WHORL_PPI;
    read_prints(file, &(whorl_read_options){.marked_on = image});
    whorl_image_free(image);
    for (size_t i = 0; i < WH_COUNT(self->formats) && self->formats[i]; i++)
        read_prints(file, &(whorl_read_options){.format = self->formats[i]->name,
                                                .width = 4,
                                                .height = wh_max((int)file.size / 4, 1)});
    /* Raw pixels of 16 bits, and of 4 with and without padded rows. */
    const int size = (int)file.size, heights[] = {size / 6, 2 * size / 3, size / 2};
    for (size_t i = 0; i < WH_COUNT(heights); i++)
        read_prints(file, &(whorl_read_options){.format = "raw", .width = 3, .height = heights[i]});
}

/* With its checksum mended, or hardly any change would get past that. */
static void parse_mended(const target *self, wh_span file, void (*parse)(const target *, wh_span))
{
    uint8_t *copy = malloc(file.size);
    if (copy && file.size > sizeof(uint32_t)) {
        const size_t body = file.size - sizeof(uint32_t);
        memcpy(copy, file.data, body);
        const unsigned long sum = crc32_z(0, copy, body);
        for (size_t i = 0; i < sizeof(uint32_t); i++)
            copy[file.size - 1 - i] = (uint8_t)(sum >> 8 * i);
        parse(self, (wh_span){copy, file.size});
    }
    free(copy);
}

static void parse_template(const target *self, wh_span file)
{
    parse_mended(self, file, parse_prints);
}

static void read_model(const target *self, wh_span file)
{
    (void)self;
    whorl_liveness_model *model;
    whorl_error error;
    if (whorl_liveness_model_parse(file.data, file.size, &model, &error) != WHORL_OK)
        check_message(error.message);
    whorl_liveness_model_free(model);
}

static void parse_model(const target *self, wh_span file)
{
    parse_mended(self, file, read_model);
}

static void parse_exif(const target *self, wh_span file)
{
    (void)self;
    whorl_image *image;
    require(wh_image_new(3, 2, &image, NULL) == WHORL_OK);
    wh_image_orient(&image, wh_exif_read(file, image), NULL);
    whorl_image_free(image);
}

static void parse_listing(const target *self, wh_span file)
{
    (void)self;
    const whorl_bytes text = {(uint8_t *)file.data, file.size};
    wh_listing listing = {0};
    wh_read_heif_info(&text, &listing);
    wh_read_pdfinfo(&text, &listing);
    wh_read_pdfimages(&text, &listing);
    require(listing.count <= WH_COUNT(listing.pages));
    for (const wh_listed_page *page = listing.pages; page < listing.pages + listing.count; page++)
        require(isfinite(page->inches.x * page->inches.y * page->pixels.x * page->pixels.y *
                         page->ppi.x * page->ppi.y));
}

static void parse_lbp_table(const target *self, wh_span file)
{
    (void)self;
    whorl_lbp_table table;
    whorl_error error;
    if (wh_lbp_table_decode(file, &table, &error) != WHORL_OK)
        check_message(error.message);
    for (size_t code = 0; code < table.code_count; code++)
        require(table.bin_of[code] < 1U << WHORL_LBP_MAX_POINTS);
    whorl_lbp_table_free(&table);
}

static void parse_matrix(const target *self, wh_span file)
{
    (void)self;
    wh_matrix matrix = {.max_side = WHORL_KERNEL_MAX_SIDE, .doubles = file.size % 2};
    whorl_error error;
    if (wh_matrix_decode(file, &matrix, &error) != WHORL_OK)
        check_message(error.message);
    wh_writer_discard(&matrix.values);
}

/* For the readers that take only a path. */
static FILE *save(wh_span file, char path[PATH_SIZE])
{
    FILE *saved = tmpfile();
    require(saved && fwrite(file.data, 1, file.size, saved) == file.size && fflush(saved) == 0);
    snprintf(path, PATH_SIZE, "/dev/fd/%d", fileno(saved));
    return saved;
}

static void parse_tokens(const target *self, wh_span file)
{
    (void)self;
    char path[PATH_SIZE];
    FILE *saved = save(file, path);
    bearer_list list;
    whorl_error error;
    if (tokens_file_read(path, &list, &error) != WHORL_OK)
        check_message(error.message);
    for (size_t i = 0; i < list.count; i++) {
        check_message(list.items[i].name);
        require(whorl_role_name(list.items[i].role) != NULL);
    }
    free(list.items);
    fclose(saved);
}

static void parse_markup(const target *self, wh_span file)
{
    (void)self;
    char *text = strndup((const char *)file.data, file.size);
    require(text != NULL);
    whorl_print markup;
    if (markup_from_json(text, &markup, &(whorl_error){0}) == WHORL_OK) {
        json_t *echo = markup_to_json(&markup);
        require(echo != NULL);
        json_decref(echo);
    }
    markup_free(&markup);
    free(text);
}

/* The first line is the Content-Type, and the rest the body. */
static void parse_form(const target *self, wh_span file)
{
    (void)self;
    const char *text = (const char *)file.data, *end = memchr(text, '\n', file.size);
    if (!end)
        return;
    char *type = strndup(text, (size_t)(end++ - text));
    const char *const files[] = {"file", NULL};
    for (size_t i = 0; i < WH_COUNT(files); i++) {
        form given = {0};
        whorl_error error;
        require(form_feed(&given, end, file.size - (size_t)(end - text), &error) == WHORL_OK);
        if (form_read(&given, type, files + i, &error) != WHORL_OK)
            require(error.message[0]);
        for (const field *each = given.fields; each && each < given.fields + given.count; each++) {
            require(each->content.data[each->content.size] == '\0');
            require(!each->file_name || !strpbrk(each->file_name, "/\\"));
        }
        form_free(&given);
    }
    free(type);
}

static void parse_tables(const target *self, wh_span file)
{
    (void)self;
    char path[PATH_SIZE];
    FILE *saved = save(file, path);
    whorl_error error;
    whorl_truth *truth = NULL;
    if (whorl_truth_read(path, &truth, &error) != WHORL_OK)
        check_message(error.message);
    whorl_truth_free(truth);
    whorl_scores *scores = NULL;
    if (whorl_scores_read(path, false, &scores, &error) != WHORL_OK)
        check_message(error.message);
    whorl_scores_free(scores);
    whorl_cast *cast = NULL;
    if (whorl_cast_read(path, &cast, &error) != WHORL_OK)
        check_message(error.message);
    whorl_cast_free(cast);
    fclose(saved);
}

static void parse_manifest(const target *self, wh_span file)
{
    (void)self;
    whorl_manifest *manifest = NULL;
    whorl_error error;
    if (whorl_manifest_parse(file.data, file.size, "cards/list.csv", &manifest, &error) != WHORL_OK)
        check_message(error.message);
    for (size_t row = 0; manifest && row < whorl_manifest_count(manifest); row++)
        if (whorl_manifest_check_row(manifest, row, &error) != WHORL_OK)
            check_message(error.message);
    whorl_manifest_free(manifest);
}

static void parse_video(const target *self, wh_span file)
{
    (void)self;
    const whorl_video_options raw = {.width = 3, .height = 2};
    whorl_video *video;
    whorl_error error;
    whorl_status status = whorl_video_open_bytes(file.data, file.size, &raw, &video, &error);
    const whorl_frame *frame;
    while (status == WHORL_OK && (status = whorl_video_read(video, &frame, &error)) == WHORL_OK &&
           frame) {
        sink += frame->luma[frame->width * frame->height - 1];
        sink += frame->cr ? frame->cr[frame->chroma_width * frame->chroma_height - 1] : 0;
    }
    if (status != WHORL_OK)
        check_message(error.message);
    whorl_video_close(video);
}

static void parse_cascade(const target *self, wh_span file)
{
    (void)self;
    enum {
        SIDE = 24
    };
    uint8_t frame[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        frame[i] = (uint8_t)(i * i);
    wh_cascade *cascade;
    wh_box box;
    if (wh_cascade_parse(file, &cascade, NULL) == WHORL_OK)
        wh_find_face(cascade, frame, SIDE, SIDE, &box, NULL);
    wh_cascade_free(cascade);
}

static const target TARGETS[] = {
    {"wsq", parse_prints, {&wh_format_wsq}},
    {"jp2", parse_prints, {&wh_format_jpeg2000}},
    {"jpegl", parse_prints, {&wh_format_jpeg_lossless}},
    {"fir", parse_prints, {&wh_format_fir}},
    {"fmr",
     parse_prints,
     {&wh_format_iso_2005, &wh_format_iso_2011, &wh_format_ansi_2004, &wh_format_ansi_2009}},
    {"an2", parse_prints, {&wh_format_an2}},
    {"an2-xml", parse_xml, {&wh_format_an2}},
    {"named",
     parse_named,
     {&wh_format_xyt, &wh_format_xyt_m1, &wh_format_iso_compact, &wh_format_raw}},
    {"cbeff", parse_prints, {&wh_format_cbeff}},
    {"ihead", parse_prints, {&wh_format_ihead}},
    {"bmp", parse_prints, {&wh_format_bmp}},
    {"pnm", parse_prints, {&wh_format_pnm}},
    {"json", parse_prints, {&wh_format_json}},
    {"wht", parse_template, {&wh_format_wht}},
    {"cascade", parse_cascade, {NULL}},
    {"exif", parse_exif, {NULL}},
    {"listing", parse_listing, {NULL}},
    {"matrix", parse_matrix, {NULL}},
    {"lbp-table", parse_lbp_table, {NULL}},
    {"tables", parse_tables, {NULL}},
    {"manifest", parse_manifest, {NULL}},
    {"video", parse_video, {NULL}},
    {"model", parse_model, {NULL}},
    {"tokens", parse_tokens, {NULL}},
    {"markup", parse_markup, {NULL}},
    {"form", parse_form, {NULL}},
};

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
    (void)argc, (void)argv;
    const char *name = getenv("WHORL_FUZZ");
    for (size_t i = 0; i < WH_COUNT(TARGETS); i++) {
        if (!name)
            puts(TARGETS[i].name);
        else if (strcmp(name, TARGETS[i].name) == 0)
            chosen = &TARGETS[i];
    }
    if (!chosen)
        exit(name != NULL);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    chosen->parse(chosen, (wh_span){data, size});
    return 0;
}
