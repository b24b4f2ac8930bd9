/* WSQ and JPEG 2000, on files from their own writers. */
#include "base/numeric.h"
#include "base/random.h"
#include "formats/format.h"
#include "formats/input.h"
#include "formats/reading.h"
#include "formats/wsq/wsq.h"
#include "support/gpu.h"

enum {
    ROUNDS = 60,
    LONGEST_SIDE = 150,
    CORRUPTIONS = 400,
};

static whorl_image *noise(wh_random *random, int width, int height)
{
    whorl_image *image;
    assert_ok(wh_image_new(width, height, &image, NULL));
    for (size_t i = 0; i < wh_image_area(image); i++)
        image->pixels[i] = (uint8_t)wh_random_below(random, UINT8_MAX + 1);
    return image;
}

/* The first rounds are so small that the filters fold more than once. */
static whorl_image *noise_for_round(wh_random *random, int round)
{
    const int most = round < ROUNDS / 2 ? 1 + round : LONGEST_SIDE;
    const int width = 1 + wh_random_below(random, most);
    return noise(random, width, 1 + wh_random_below(random, most));
}

static wh_writer encoded(const wh_format *format, const whorl_image *image)
{
    wh_writer file = {0};
    assert_ok(format->write_image(image, &file, NULL));
    return file;
}

/* Returns the root mean square error. */
static double round_trip(const wh_format *format, const whorl_image *image)
{
    wh_writer file = encoded(format, image);
    whorl_input *input = must_read((wh_span){file.data, file.size});
    const whorl_image *back = whorl_input_print(input, 0)->image;
    assert_int_equal(back->width, image->width);
    assert_int_equal(back->height, image->height);
    assert_true(back->ppi_x == image->ppi_x && back->ppi_y == image->ppi_y);
    double squares = 0;
    for (size_t i = 0; i < wh_image_area(image); i++)
        squares += pow(back->pixels[i] - image->pixels[i], 2);
    whorl_input_free(input);
    wh_writer_discard(&file);
    return sqrt(squares / (double)wh_image_area(image));
}

/* The analysis is plain code, so this also checks the fast synthesis. */
static void synthesis_undoes_analysis(void **state)
{
    (void)state;
    wh_random random = {1};
    for (int round = 0; round < ROUNDS; round++) {
        whorl_image *image = noise_for_round(&random, round);
        whorl_image *back = noise(&random, image->width, image->height);
        wh_wsq_frame frame;
        assert_ok(wh_wsq_analyse(image, &frame, NULL));
        frame.layout.splits[WH_WSQ_SPLITS - 2].first_band = 0; /* merge the unsent subbands too */
        assert_ok(wh_wsq_synthesise(&frame, back, NULL));
        assert_memory_equal(back->pixels, image->pixels, wh_image_area(image));
        free(frame.coefficients);
        whorl_image_free(back);
        whorl_image_free(image);
    }
}

/* Sample `n` of the merge of two halves, by the definition for filters of even length. */
static float plain_merge(const wh_wsq_filters *filters, const float *const halves[2], int stride,
                         int length, int n)
{
    float sum = 0;
    for (int k = n / 2 - WH_WSQ_MAX_TAPS; k < n / 2 + WH_WSQ_MAX_TAPS; k++) {
        const int tap = n > 2 * k ? n - 2 * k - 1 : 2 * k - n;
        if (tap >= WH_WSQ_MAX_TAPS / 2)
            continue;
        const int turned = (k % length + length) % length;
        const bool mirrored = turned >= (length + 1) / 2;
        const ptrdiff_t at = mirrored ? length - 1 - turned : turned;
        const float high = at < length / 2 ? halves[1][at * stride] : 0;
        const float term = halves[0][at * stride] * filters->taps[1][tap] +
                           (mirrored == (n > 2 * k) ? high : -high) * filters->taps[0][tap];
        sum += tap % 2 ? -term : term;
    }
    return sum;
}

static void plain_synthesis(const wh_wsq_frame *frame, float *values)
{
    static float columns[2][LONGEST_SIDE][LONGEST_SIDE];
    for (int i = 0; i < WH_WSQ_SPLITS; i++) {
        const wh_wsq_split *split = &frame->layout.splits[i];
        const wh_wsq_rectangle whole = split->whole;
        for (int half = 0; half < 2; half++) {
            const int width = split->parts[0][half].width;
            for (int at = 0; at < width * whole.height; at++) {
                const float *const halves[] = {values + split->parts[0][half].start + at % width,
                                               values + split->parts[1][half].start + at % width};
                columns[half][at / width][at % width] =
                    plain_merge(&frame->filters, halves, width, whole.height, at / width);
            }
        }
        for (int at = 0; at < whole.width * whole.height; at++) {
            const float *const halves[] = {columns[0][at / whole.width],
                                           columns[1][at / whole.width]};
            values[whole.start + at] =
                plain_merge(&frame->filters, halves, 1, whole.width, at % whole.width);
        }
    }
}

static void choose_even_filters(wh_random *random, wh_wsq_filters *filters)
{
    for (int half = 0; half < 2; half++) {
        filters->lengths[half] = 2 + 2 * wh_random_below(random, WH_WSQ_MAX_TAPS / 2);
        for (int i = 0; i < WH_WSQ_MAX_TAPS / 2; i++) {
            const float tap = i ? (float)wh_random_below(random, 100) / 1000 : 0.7f;
            filters->taps[half][i] = i < filters->lengths[half] / 2 ? tap : 0;
        }
    }
}

static void even_filters_follow_their_definition(void **state)
{
    (void)state;
    static float values[LONGEST_SIDE * LONGEST_SIDE];
    wh_random random = {5};
    for (int round = 0; round < ROUNDS; round += 3) {
        whorl_image *image = noise_for_round(&random, round);
        wh_wsq_frame frame;
        assert_ok(wh_wsq_analyse(image, &frame, NULL));
        frame.layout.splits[WH_WSQ_SPLITS - 2].first_band = 0;
        choose_even_filters(&random, &frame.filters);
        memcpy(values, frame.coefficients, wh_image_area(image) * sizeof *values);
        plain_synthesis(&frame, values);
        assert_ok(wh_wsq_synthesise(&frame, image, NULL));
        for (size_t i = 0; i < wh_image_area(image); i++)
            assert_float_equal(image->pixels[i],
                               wh_clampf(values[i] * frame.scale + frame.shift, 0, 255), 0.51);
        free(frame.coefficients);
        whorl_image_free(image);
    }
}

static void the_gpu_synthesises_the_same_pixels(void **state)
{
    (void)state;
    require_gpu();
    wh_random random = {6};
    wh_gpu_stream stream = {0};
    for (int round = 0; round < ROUNDS; round++) {
        whorl_image *expected = noise_for_round(&random, round);
        whorl_image *made = noise(&random, expected->width, expected->height);
        wh_wsq_frame frame;
        assert_ok(wh_wsq_analyse(expected, &frame, NULL));
        if (round % 2)
            choose_even_filters(&random, &frame.filters);
        const size_t size = wh_image_area(made) * sizeof *frame.coefficients;
        assert_ok(wh_gpu_stream_reserve(&stream, 0, size, NULL));
        wh_wsq_frame pinned = frame;
        pinned.coefficients = memcpy(stream.pinned.bytes, frame.coefficients, size);
        assert_ok(wh_wsq_synthesise_cuda(&stream, &pinned, made, NULL));
        assert_ok(wh_wsq_synthesise(&frame, expected, NULL));
        assert_memory_equal(made->pixels, expected->pixels, wh_image_area(made));
        free(frame.coefficients);
        whorl_image_free(made);
        whorl_image_free(expected);
    }
    wh_gpu_stream_close(&stream);
}

static whorl_status run_on(const void *stream, wh_device_work *work, void *user, whorl_error *error)
{
    return work(user, (wh_gpu_stream *)stream, error);
}

static void a_file_reads_the_same_with_the_gpu(void **state)
{
    (void)state;
    require_gpu();
    whorl_image *image = noise(&(wh_random){7}, 401, 375);
    wh_writer file = encoded(&wh_format_wsq, image);
    whorl_input *expected = must_read((wh_span){file.data, file.size});
    wh_gpu_stream stream = {0};
    const wh_gpu_runner gpu = {run_on, &stream};
    whorl_input *made;
    assert_int_equal(wh_read_with_gpu(gpu, (wh_span){file.data, file.size / 2}, NULL, &made, NULL),
                     WHORL_ERR_DAMAGED);
    assert_ok(wh_read_with_gpu(gpu, (wh_span){file.data, file.size}, NULL, &made, NULL));
    assert_non_null(stream.device.bytes);
    assert_memory_equal(whorl_input_print(made, 0)->image->pixels,
                        whorl_input_print(expected, 0)->image->pixels, wh_image_area(image));
    wh_gpu_stream_close(&stream);
    whorl_input_free(made);
    whorl_input_free(expected);
    wh_writer_discard(&file);
    whorl_image_free(image);
}

static void wsq_keeps_ridges_and_blanks(void **state)
{
    (void)state;
    wh_random random = {2};
    for (int round = 0; round < ROUNDS; round++) {
        const int width = 100 + wh_random_below(&random, 500);
        whorl_image *image = noise(&random, width, 100 + wh_random_below(&random, 200));
        const int amplitude = round % 4 * 40;
        for (int i = 0; i < width * image->height; i++)
            image->pixels[i] =
                (uint8_t)(128 + amplitude *
                                    sin(0.6 * hypot(i % width - round, floor((double)i / width))));
        image->ppi_x = image->ppi_y = 500 + 10 * round;
        assert_true(round_trip(&wh_format_wsq, image) <= amplitude / 20.0);
        whorl_image_free(image);
    }
}

static void jp2_loses_nothing_and_wsq_takes_any_size(void **state)
{
    (void)state;
    wh_random random = {3};
    for (int round = 0; round < ROUNDS; round++) {
        whorl_image *image = noise_for_round(&random, round);
        round_trip(&wh_format_wsq, image);
        image->ppi_x = WHORL_MIN_PPI + 70 * round;
        assert_true(round_trip(&wh_format_jpeg2000, image) == 0);
        whorl_image_free(image);
    }
}

static void no_huffman_code_is_too_long_or_all_ones(void **state)
{
    (void)state;
    enum {
        USED = 30
    };
    size_t frequencies[WH_WSQ_SYMBOLS] = {0};
    for (int i = 1; i <= USED; i++)
        frequencies[i] = (size_t)1 << i;
    wh_wsq_table table;
    wh_wsq_fit_table(frequencies, &table);
    int codes = 0;
    double room = 1;
    for (int i = 0; i < WH_WSQ_LONGEST_CODE; i++) {
        codes += table.counts[i];
        room -= ldexp(table.counts[i], -1 - i);
    }
    assert_int_equal(codes, USED);
    assert_true(room > 0);
}

static void damage_is_refused_or_harmless(void **state)
{
    (void)state;
    enum {
        SIGNATURE = 8
    };
    wh_random random = {4};
    whorl_image *image = noise(&random, 45, 38);
    for (int i = 0; i < 2; i++) {
        wh_writer file = encoded(i ? &wh_format_wsq : &wh_format_jpeg2000, image);
        for (size_t size = SIGNATURE; size < file.size; size++)
            assert_int_equal(try_copy(file.data, size), WHORL_ERR_DAMAGED);
        for (int round = 0; round < CORRUPTIONS; round++) {
            uint8_t *byte = &file.data[wh_random_below(&random, (int)file.size)];
            const uint8_t kept = *byte;
            *byte = (uint8_t)wh_random_below(&random, UINT8_MAX + 1);
            try_copy(file.data, file.size);
            *byte = kept;
        }
        wh_writer_discard(&file);
    }
    whorl_image_free(image);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(synthesis_undoes_analysis),
        cmocka_unit_test(even_filters_follow_their_definition),
        cmocka_unit_test(the_gpu_synthesises_the_same_pixels),
        cmocka_unit_test(a_file_reads_the_same_with_the_gpu),
        cmocka_unit_test(wsq_keeps_ridges_and_blanks),
        cmocka_unit_test(jp2_loses_nothing_and_wsq_takes_any_size),
        cmocka_unit_test(no_huffman_code_is_too_long_or_all_ones),
        cmocka_unit_test(damage_is_refused_or_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
