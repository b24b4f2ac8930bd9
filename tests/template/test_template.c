#include "support/support.h"

#include <string.h>
#include <zlib.h>

#include "support/templates.h"
#include "template/encoding.h"

static const whorl_minutia MARKED[] = {
    {100, 40, 45, WHORL_MINUTIA_ENDING, 80},
    {20, 400, 270, WHORL_MINUTIA_BIFURCATION, 0},
    {0, 0, -90, WHORL_MINUTIA_UNKNOWN, 100},
    {600, 2, 720, WHORL_MINUTIA_ENDING, 1},
};

static whorl_print marked_print(double ppi_x, double ppi_y)
{
    return (whorl_print){.minutiae = MARKED,
                         .minutia_count = WH_COUNT(MARKED),
                         .width = 640,
                         .height = 480,
                         .ppi_x = ppi_x,
                         .ppi_y = ppi_y};
}

static void imports_to_500_ppi_and_reports_in_source_pixels(void **state)
{
    (void)state;
    const whorl_print print = marked_print(1000, 500);
    whorl_template *features;
    assert_ok(whorl_template_import(&print, &features, NULL));
    assert_int_equal(features->minutiae[0].x, 50);
    assert_int_equal(features->minutiae[0].y, 40);
    assert_int_equal(features->minutiae[0].angle, 45); /* atan 2 is 63.4 degrees */
    assert_int_equal(features->minutiae[2].angle, 192);
    const whorl_minutia shown = whorl_template_minutia(features, 0);
    assert_float_equal(shown.x, 100, 0);
    assert_float_equal(shown.angle, 45, 1);
    whorl_template_free(features);
}

static void refuses_what_it_cannot_hold(void **state)
{
    (void)state;
    whorl_template *features;
    whorl_print print = marked_print(500, 500);
    print.minutia_count = WHORL_MIN_MINUTIAE - 1;
    assert_int_equal(whorl_template_import(&print, &features, NULL), WHORL_ERR_POOR);
    print = marked_print(NAN, 500);
    assert_int_equal(whorl_template_import(&print, &features, NULL), WHORL_ERR_ARGUMENT);
    const whorl_minutia astray[WHORL_MIN_MINUTIAE] = {{.x = WH_MAX_COORDINATE + 1}};
    print = marked_print(500, 500);
    print.minutiae = astray;
    assert_int_equal(whorl_template_import(&print, &features, NULL), WHORL_ERR_LIMIT);
    assert_int_equal(wh_template_new(WHORL_MAX_MINUTIAE + 1, 0, 0, &features, NULL),
                     WHORL_ERR_LIMIT);
}

static void add_random_embeddings(wh_random *random, whorl_template *features)
{
    assert_ok(wh_template_allocate_embeddings(features, NULL));
    for (size_t i = 0; i < (size_t)features->minutia_count * sizeof(wh_embedding); i++)
        ((uint8_t *)features->embeddings)[i] = (uint8_t)wh_random_bits(random);
}

/* Of the first `size` bytes, whose last four are made their checksum. */
static whorl_status decode_sealed(uint8_t *data, size_t size, whorl_template **features)
{
    const uLong checksum = crc32_z(0, data, size - 4);
    for (size_t i = 0; i < 4; i++)
        data[size - 1 - i] = (uint8_t)(checksum >> 8 * i);
    return whorl_template_decode(data, size, features, NULL);
}

static void encodes_random_templates_without_loss(void **state)
{
    (void)state;
    wh_random random = {1};
    for (int round = 0; round < 50; round++) {
        const int count =
            round ? WHORL_MIN_MINUTIAE + wh_random_below(&random, 200) : WHORL_MAX_MINUTIAE;
        whorl_template *scattered = random_template(&random, count, WH_MAX_COORDINATE + 1);
        whorl_template *features;
        assert_ok(wh_template_new((size_t)count, round % 7, round % 5, &features, NULL));
        memcpy(features->minutiae, scattered->minutiae, (size_t)count * sizeof(wh_minutia));
        const int cells = features->map_columns * features->map_rows;
        for (int i = 0; i < cells; i++)
            features->map[i] =
                (wh_map_cell){(uint8_t)(i * 37), (uint8_t)round, (uint8_t)i, (uint8_t)(i * 5)};
        if (cells && round % 2)
            add_random_embeddings(&random, features);

        whorl_bytes bytes;
        whorl_template *decoded;
        assert_ok(whorl_template_encode(features, &bytes, NULL));
        assert_int_equal(bytes.size, wh_template_encoded_size(features));
        assert_ok(whorl_template_decode(bytes.data, bytes.size, &decoded, NULL));
        assert_int_equal(decoded->minutia_count, count);
        assert_int_equal(decoded->map_columns, features->map_columns);
        assert_memory_equal(decoded->minutiae, features->minutiae,
                            (size_t)count * sizeof(wh_minutia));
        assert_memory_equal(decoded->map, features->map, (size_t)cells * sizeof(wh_map_cell));
        assert_int_equal(wh_template_content(decoded), wh_template_content(features));
        if (features->embeddings)
            assert_memory_equal(decoded->embeddings, features->embeddings,
                                (size_t)count * sizeof(wh_embedding));
        whorl_bytes_free(&bytes);
        whorl_template_free(decoded);
        whorl_template_free(features);
        whorl_template_free(scattered);
    }
}

static void notices_any_cut_or_changed_byte_and_a_newer_version(void **state)
{
    (void)state;
    whorl_template *features = synthetic_print(0, 20);
    whorl_bytes bytes;
    assert_ok(whorl_template_encode(features, &bytes, NULL));
    whorl_template_free(features);
    for (size_t i = 0; i < bytes.size; i++) {
        assert_int_not_equal(whorl_template_decode(bytes.data, i, &features, NULL), WHORL_OK);
        bytes.data[i] ^= 0x10;
        assert_int_not_equal(whorl_template_decode(bytes.data, bytes.size, &features, NULL),
                             WHORL_OK);
        bytes.data[i] ^= 0x10;
    }
    assert_int_equal(bytes.data[4], 1);
    bytes.data[4] = 3;
    assert_int_equal(decode_sealed(bytes.data, bytes.size, &features), WHORL_ERR_VERSION);
    whorl_bytes_free(&bytes);
}

static void passes_over_an_unknown_section_and_refuses_a_cut_one(void **state)
{
    (void)state;
    wh_random random = {2};
    whorl_template *features = with_random_map(&random, synthetic_print(0, 5));
    const size_t section = wh_template_encoded_size(features) - 4;
    add_random_embeddings(&random, features);
    whorl_bytes bytes;
    assert_ok(whorl_template_encode(features, &bytes, NULL));
    whorl_template_free(features);

    bytes.data[section] = 0x7F;
    assert_ok(decode_sealed(bytes.data, bytes.size, &features));
    assert_int_equal(wh_template_content(features), WH_WITH_MAP);
    whorl_template_free(features);
    bytes.data[section] = 0;
    bytes.data[4] = 1;
    assert_int_equal(decode_sealed(bytes.data, bytes.size, &features), WHORL_ERR_DAMAGED);
    bytes.data[4] = 2;
    bytes.data[section + 5]--;
    for (size_t size = bytes.size - 1; size > section + 4; size--)
        assert_int_equal(decode_sealed(bytes.data, size, &features), WHORL_ERR_DAMAGED);
    whorl_bytes_free(&bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(imports_to_500_ppi_and_reports_in_source_pixels),
        cmocka_unit_test(refuses_what_it_cannot_hold),
        cmocka_unit_test(encodes_random_templates_without_loss),
        cmocka_unit_test(notices_any_cut_or_changed_byte_and_a_newer_version),
        cmocka_unit_test(passes_over_an_unknown_section_and_refuses_a_cut_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
