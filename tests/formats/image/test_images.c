#include <zlib.h>

#include "base/random.h"
#include "base/writer.h"
#include "formats/reading.h"
#include "formats/resolution.h"

static const char *const NAMES[] = {"a.png", "a.TIF", "a.bmp", "a.pgm", "a.jpg"};

static whorl_image *noise(wh_random *random, int width, int height)
{
    whorl_image *image;
    assert_ok(wh_image_new(width, height, &image, NULL));
    for (size_t i = 0; i < wh_image_area(image); i++)
        image->pixels[i] = (uint8_t)wh_random_bits(random);
    return image;
}

static void pixels_and_resolution_survive_writing(void **state)
{
    wh_random random = {2};
    for (size_t round = 0; round < 20 * WH_COUNT(NAMES); round++) {
        const int width = 1 + wh_random_below(&random, 90);
        whorl_image *image = noise(&random, width, 1 + wh_random_below(&random, 90));
        image->ppi_x = WHORL_MIN_PPI + wh_random_below(&random, 880);
        image->ppi_y = round % 2 ? 1000 : 500;
        const test_path path = path_join(*state, NAMES[round % WH_COUNT(NAMES)]);
        assert_ok(whorl_write_image(image, path.text, NULL, NULL));

        whorl_input *input = must_read_file(path.text);
        const whorl_print *print = whorl_input_print(input, 0);
        assert_true(print->width == image->width && print->height == image->height);
        assert_true(print->ppi_x == image->ppi_x && print->image->ppi_y == image->ppi_y);
        assert_false(print->ppi_assumed);
        const int tolerance = strcmp(whorl_input_format(input), "jpeg") == 0 ? 12 : 0;
        for (size_t i = 0; i < wh_image_area(image); i++)
            assert_in_range(abs(print->image->pixels[i] - image->pixels[i]), 0, tolerance);
        whorl_input_free(input);
        whorl_image_free(image);
    }
}

static void rounded_densities_mean_round_resolutions(void **state)
{
    (void)state;
    static const struct {
        double density, unit, ppi;
    } cases[] = {
        {19685, WH_METRE, 500},    {19700, WH_METRE, 500},     {39370, WH_METRE, 1000},
        {20000, WH_METRE, 508},    {2835, WH_METRE, 72},       {3780, WH_METRE, 96},
        {197, WH_CENTIMETRE, 500}, {394, WH_CENTIMETRE, 1000}, {38, WH_CENTIMETRE, 96.52},
        {499, WH_INCH, 499},       {500, WH_NO_UNIT, 0},
    };
    for (size_t i = 0; i < WH_COUNT(cases); i++) {
        whorl_image image = {0};
        wh_state_resolution(&image, cases[i].density, cases[i].density, cases[i].unit);
        assert_float_equal(image.ppi_x, cases[i].ppi, 1e-4);
    }
}

static void assert_resolution(wh_span file, double given, double ppi, bool assumed)
{
    whorl_input *input;
    assert_ok(
        whorl_read_bytes(file.data, file.size, &(whorl_read_options){.ppi = given}, &input, NULL));
    const whorl_print *print = whorl_input_print(input, 0);
    assert_true(print->ppi_x == ppi && print->ppi_y == ppi && print->image->ppi_x == ppi);
    assert_int_equal(print->ppi_assumed, assumed);
    whorl_input_free(input);
}

static void the_caller_outranks_the_file_which_outranks_the_default(void **state)
{
    (void)state;
    assert_resolution(LITERAL("P2\n# ppi 1000\n1 1 9 0"), 600, 600, false);
    assert_resolution(LITERAL("P2\n# ppi 1000\n1 1 9 0"), 0, 1000, false);
    assert_resolution(LITERAL("P2\n# ppi 72\n1 1 9 0"), 0, 500, true);
    assert_resolution(LITERAL("P2\n# ppi 96\n1 1 9 0"), 0, 500, true);
    assert_resolution(LITERAL("P2\n# ppi 9600\n1 1 9 0"), 0, 500, true);
    assert_resolution(LITERAL("P2 1 1 9 0"), 0, 500, true);
    whorl_input *input;
    assert_int_equal(
        whorl_read_bytes("P2 1 1 9 0", 10, &(whorl_read_options){.ppi = 5}, &input, NULL),
        WHORL_ERR_ARGUMENT);
}

/* A file of 16 x 8 pixels, the left half black, with no believable resolution. */
static whorl_bytes halves_as(const char *folder, const char *name)
{
    whorl_image *image;
    assert_ok(wh_image_new(16, 8, &image, NULL));
    for (size_t i = 0; i < wh_image_area(image); i++)
        image->pixels[i] = i % 16 < 8 ? 0 : 255;
    image->pixels[0] = 40;
    image->ppi_x = image->ppi_y = 72;
    const test_path path = path_join(folder, name);
    assert_ok(whorl_write_image(image, path.text, NULL, NULL));
    whorl_image_free(image);
    return content_of(path.text);
}

static void exif_turns_a_photo_and_gives_its_resolution(void **state)
{
    const wh_span exif = LITERAL("Exif\0\0MM\0*\0\0\0\x08\0\x03"
                                 "\x01\x12\0\x03\0\0\0\x01\0\x06\0\0"         /* a right turn */
                                 "\x01\x1A\0\x05\0\0\0\x01\0\0\0\x32"         /* x resolution */
                                 "\x01\x1B\0\x05\0\0\0\x01\0\0\0\x3A\0\0\0\0" /* y resolution */
                                 "\0\0\x03\xE8\0\0\0\x01\0\0\x03\xE8\0\0\0\x02");
    whorl_bytes plain = halves_as(*state, "a.jpg");
    wh_writer photo = {0};
    wh_write_be(&photo, 0xFFD8FFE1, 4);
    wh_write_be(&photo, (uint32_t)exif.size + 2, 2);
    wh_write_bytes(&photo, exif.data, exif.size);
    wh_write_bytes(&photo, plain.data + 2, plain.size - 2);

    whorl_input *input = must_read((wh_span){photo.data, photo.size});
    const whorl_image *image = whorl_input_print(input, 0)->image;
    assert_true(image->width == 8 && image->height == 16);
    assert_true(image->ppi_x == 500 && image->ppi_y == 1000);
    assert_in_range(image->pixels[7], 30, 50);
    assert_in_range(image->pixels[15 * 8], 250, 255);
    whorl_input_free(input);
    wh_writer_discard(&photo);
    whorl_bytes_free(&plain);
}

static void a_negative_height_reads_a_bitmap_from_the_top(void **state)
{
    whorl_bytes file = halves_as(*state, "a.bmp");
    memcpy(file.data + 22, (uint8_t[]){0xF8, 0xFF, 0xFF, 0xFF}, 4);
    whorl_input *input = must_read((wh_span){file.data, file.size});
    assert_int_equal(whorl_input_print(input, 0)->image->pixels[7 * 16], 40);
    whorl_input_free(input);
    whorl_bytes_free(&file);
}

/* Two rows of six: the lower a literal and a run, the upper a skip and a run. */
static void run_length_bitmaps_are_expanded(void **state)
{
    (void)state;
    const wh_span runs[] = {
        LITERAL("\0\3\1\2\3\0\3\2\0\0\0\2\4\0\2\1\0\1"),
        LITERAL("\0\3\x12\x30\3\x22\0\0\0\2\4\0\2\x11\0\1"),
    };
    for (uint32_t i = 0; i < WH_COUNT(runs); i++) {
        const uint32_t planes_and_bits = (8 >> i) << 16 | 1;
        const uint32_t header[] = {0, 0, 70, 40, 6, 2, planes_and_bits, i + 1, 0, 0, 0, 4, 0};
        wh_writer file = {0};
        wh_write_text(&file, "BM");
        for (size_t field = 0; field < WH_COUNT(header); field++)
            wh_write_le(&file, header[field], 4);
        for (uint32_t grey = 'a'; grey <= 'd'; grey++)
            wh_write_le(&file, grey * 0x010101, 4);
        wh_write_bytes(&file, runs[i].data, runs[i].size);

        whorl_input *input = must_read((wh_span){file.data, file.size});
        assert_memory_equal(whorl_input_print(input, 0)->image->pixels, "aaaabbbcdccc", 12);
        whorl_input_free(input);
        for (size_t size = 2; size < file.size; size++)
            assert_int_equal(try_copy(file.data, size), WHORL_ERR_DAMAGED);
        file.data[file.size - 4] = 200;
        assert_refused((wh_span){file.data, file.size}, WHORL_ERR_DAMAGED, "leaves the image");
        wh_writer_discard(&file);
    }
}

static void huge_claims_are_refused(void **state)
{
    assert_refused(LITERAL("P5 99999999999 99999999999 255 "), WHORL_ERR_LIMIT, "limit");
    whorl_bytes file = halves_as(*state, "a.bmp");
    file.data[21] = 0x7F;
    assert_refused((wh_span){file.data, file.size}, WHORL_ERR_LIMIT, "limit");
    whorl_bytes_free(&file);

    file = halves_as(*state, "a.png");
    file.data[16] = 0x7F;
    const uLong checksum = crc32(0, file.data + 12, 17);
    for (int i = 0; i < 4; i++)
        file.data[29 + i] = (uint8_t)(checksum >> (24 - 8 * i));
    assert_refused((wh_span){file.data, file.size}, WHORL_ERR_LIMIT, "limit");
    whorl_bytes_free(&file);
}

static void strangers_are_told_what_is_accepted(void **state)
{
    (void)state;
    assert_refused(LITERAL(""), WHORL_ERR_FORMAT, "empty");
    assert_refused(LITERAL("8BPS\0\1\0\0"), WHORL_ERR_FORMAT, "png, jpeg, tiff");
    assert_refused(LITERAL("BMX bikes found at the scene"), WHORL_ERR_FORMAT, "png, jpeg, tiff");
    assert_true(whorl_is_image_format("out.d/Print.JPG") && whorl_is_image_format("tiff"));
    assert_false(whorl_is_image_format("a.png/print") || whorl_is_image_format("a.xyt"));
    assert_true(whorl_is_template_format("a.wht") && !whorl_is_template_format("png"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(pixels_and_resolution_survive_writing),
        cmocka_unit_test(rounded_densities_mean_round_resolutions),
        cmocka_unit_test(the_caller_outranks_the_file_which_outranks_the_default),
        scratch_test(exif_turns_a_photo_and_gives_its_resolution),
        scratch_test(a_negative_height_reads_a_bitmap_from_the_top),
        cmocka_unit_test(run_length_bitmaps_are_expanded),
        scratch_test(huge_claims_are_refused),
        cmocka_unit_test(strangers_are_told_what_is_accepted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
