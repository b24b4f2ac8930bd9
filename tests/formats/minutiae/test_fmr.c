/* Minutiae records spelt out byte by byte, so that the reader does not lean on the writer. */
#include "base/numeric.h"
#include "formats/reading.h"

/* 300 x 400 pixels at 197 and 394 to the centimetre. */
#define SIZE "\x01\x2C\x01\x90"
#define SCALE "\x00\xC5\x01\x8A"
/* An ending at (258, 20), then a bifurcation at (5, 16383) with the reserved bits set. */
#define ENDING "\x41\x02\x00\x14"
#define FORK "\x80\x05\xFF\xFF"
/* At 90 and 270 degrees, with qualities of 80 and none. */
#define ISO_PAIR "\x02" ENDING "\x40\x50" FORK "\xC0\x00"
#define ANSI_PAIR "\x02" ENDING "\x2D\x50" FORK "\x87\xFE"
#define NO_EXTENSIONS "\0\0"
/* Left index finger, rolled. */
#define EARLY_VIEW "\x07\x11\x5A"

#define ISO_2005(length, views) "FMR\0 20\0\0\0\0" length "\0\0" SIZE SCALE views "\0"
#define ANSI_2004(length) "FMR\0 20\0" length "\0\x42\0\0\0\0" SIZE SCALE "\x01\0" EARLY_VIEW
#define ANSI_2009(version)                                                                         \
    "FMR\0" version "\0\0\0\0\x34\0\x42\0\x11\0\0\xB5\x01\0"                                       \
    "\x07\0\x01\x5A\0\x06\0\x37" SIZE SCALE ANSI_PAIR NO_EXTENSIONS
#define ISO_2011(length, certified, view_length, entries)                                          \
    "FMR\0"                                                                                        \
    "030\0\0\0\0" length "\0\x01" certified "\0\0\0" view_length                                   \
    "\x07\xE8\x01\x02\x03\x04\x05\0\0\0\0\0\0\0" entries "\x07\0" SCALE "\x01" SIZE

#define BYTES(text)                                                                                \
    {                                                                                              \
        text, sizeof(text) - 1                                                                     \
    }

static const struct {
    const char *format;
    wh_span file;
    int quality;
} CLEAN[] = {
    {"iso", BYTES(ISO_2005("\x2A", "\x01") EARLY_VIEW ISO_PAIR NO_EXTENSIONS), 80},
    {"ansi", BYTES(ANSI_2004("\0\x2C") ANSI_PAIR NO_EXTENSIONS), 80},
    {"ansi", BYTES(ANSI_2004("\0\0\0\0\0\x30") ANSI_PAIR NO_EXTENSIONS), 80},
    {"ansi-2009", BYTES(ANSI_2009("030")), 80},
    {"ansi-2009", BYTES(ANSI_2009("035")), 80},
    {"iso-2011", BYTES(ISO_2011("\x3D", "\0", "\x2E", "\0") "\x60" ISO_PAIR NO_EXTENSIONS), 80},
    {"iso-2011",
     BYTES(ISO_2011("\x44", "\x01", "\x35",
                    "\x01\x5A\0\x01\0\x02\x01\0\x03\x04") "\x51\x02" ENDING "\x40" FORK
                                                          "\xC0" NO_EXTENSIONS),
     0},
};

static void assert_minutia(whorl_minutia found, whorl_minutia expected)
{
    assert_true(found.x == expected.x && found.y == expected.y && found.angle == expected.angle);
    assert_true(found.type == expected.type && found.quality == expected.quality);
}

static void assert_the_print(const whorl_print *print, int quality)
{
    assert_true(print->width == 300 && print->height == 400);
    assert_true(print->ppi_x == 500 && print->ppi_y == 1000);
    assert_true(print->position == 7 && print->impression == 1 && print->minutia_count == 2);
    assert_minutia(print->minutiae[0], (whorl_minutia){258, 20, 90, WHORL_MINUTIA_ENDING, quality});
    assert_minutia(print->minutiae[1],
                   (whorl_minutia){5, 16383, 270, WHORL_MINUTIA_BIFURCATION, 0});
}

static void every_edition_gives_the_same_print(void **state)
{
    (void)state;
    for (size_t i = 0; i < WH_COUNT(CLEAN); i++) {
        whorl_input *input = must_read(CLEAN[i].file);
        assert_string_equal(whorl_input_format(input), CLEAN[i].format);
        assert_int_equal(whorl_input_note_count(input), 0);
        assert_the_print(whorl_input_print(input, 0), CLEAN[i].quality);
        whorl_input_free(input);
    }
}

static void quirks_are_noted_and_cost_no_minutiae(void **state)
{
    (void)state;
    const struct {
        wh_span file;
        const char *note;
    } cases[] = {
        {LITERAL(ISO_2005("\x29", "\x01") EARLY_VIEW ISO_PAIR NO_EXTENSIONS), "length as 41"},
        {LITERAL(ISO_2005("\x2A", "\x01") EARLY_VIEW ISO_PAIR NO_EXTENSIONS "pad"),
         "3 bytes after"},
        {LITERAL(ISO_2005("\x2E", "\x01") EARLY_VIEW ISO_PAIR "\0\x05\0\x02\xFF\xFF"),
         "ends before"},
        {LITERAL(ISO_2005("\x30", "\x02") EARLY_VIEW
                 "\0" NO_EXTENSIONS EARLY_VIEW ISO_PAIR NO_EXTENSIONS),
         "view 1 holds no minutiae"},
        {LITERAL(ANSI_2004("\0\x30") ANSI_PAIR "\0\x04\x01\x01\xFF\xFF"), "4 bytes of extended"},
        {LITERAL(ISO_2011("\x3C", "\0", "\x2E", "\0") "\x60" ISO_PAIR NO_EXTENSIONS),
         "length as 60"},
    };
    for (size_t i = 0; i < WH_COUNT(cases); i++) {
        whorl_input *input = must_read(cases[i].file);
        assert_int_equal(whorl_input_count(input), 1);
        assert_the_print(whorl_input_print(input, 0), 80);
        const char *last = whorl_input_note(input, whorl_input_note_count(input) - 1);
        assert_true(last && strstr(last, cases[i].note));
        whorl_input_free(input);
    }
}

static void faults_are_named(void **state)
{
    (void)state;
    assert_refused(LITERAL(ANSI_2004("\0\x2C") ISO_PAIR NO_EXTENSIONS), WHORL_ERR_DAMAGED,
                   "as 192");
    assert_refused(LITERAL(ISO_2005("\x2A", "\x02") EARLY_VIEW ISO_PAIR NO_EXTENSIONS),
                   WHORL_ERR_DAMAGED, "view 2 of 2");
    assert_refused(LITERAL(ISO_2005("\x18", "\0")), WHORL_ERR_POOR, "no minutiae");
    assert_refused(LITERAL(ISO_2011("\x3D", "\0", "\x2E", "\0") "\x40" ISO_PAIR NO_EXTENSIONS),
                   WHORL_ERR_DAMAGED, "4 bytes");
    assert_refused(LITERAL("FMR\0"
                           "030\0\0\0\0\x33\0\x42\0\x11\0\xB5\x01\0\x07\0\x01\x5A"),
                   WHORL_ERR_FORMAT, "draft");
    assert_refused(LITERAL("FMR\0XY9\0\0\0\0\x33"), WHORL_ERR_FORMAT, "iso-2011, ansi");
}

static void a_record_that_lacks_a_minutia_is_refused(void **state)
{
    (void)state;
    for (size_t i = 0; i < WH_COUNT(CLEAN); i++)
        for (size_t size = 1; size + 2 < CLEAN[i].file.size; size++)
            assert_int_not_equal(try_copy(CLEAN[i].file.data, size), WHORL_OK);
}

static whorl_status read_card(wh_span file, double ppi, whorl_input **input)
{
    const whorl_read_options options = {.format = "iso-card", .ppi = ppi};
    return whorl_read_bytes(file.data, file.size, &options, input, NULL);
}

static void a_compact_card_is_read_when_named(void **state)
{
    (void)state;
    const wh_span card = LITERAL("{\x05\x50\xFE\x7F\xB0"); /* which starts like JSON */
    assert_refused(card, WHORL_ERR_FORMAT, "iso-card");
    whorl_input *input;
    for (int scale = 1; scale <= 2; scale++) {
        assert_ok(read_card(card, scale == 1 ? 0 : 508, &input));
        const whorl_print *print = whorl_input_print(input, 0);
        assert_true(print->ppi_x == 254 * scale && print->minutia_count == 2);
        assert_minutia(print->minutiae[0],
                       (whorl_minutia){123 * scale, 5 * scale, 90, WHORL_MINUTIA_ENDING, 0});
        assert_minutia(print->minutiae[1], (whorl_minutia){254 * scale, 127 * scale, 270,
                                                           WHORL_MINUTIA_BIFURCATION, 0});
        whorl_input_free(input);
    }
    assert_int_equal(read_card(LITERAL("\x01\x02\x03\x04"), 0, &input), WHORL_ERR_FORMAT);
    assert_int_equal(read_card(LITERAL("\x01\x02\xC0"), 0, &input), WHORL_ERR_FORMAT);
    assert_ok(read_card(CLEAN[0].file, 0, &input));
    assert_string_equal(whorl_input_format(input), "iso");
    whorl_input_free(input);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_edition_gives_the_same_print),
        cmocka_unit_test(quirks_are_noted_and_cost_no_minutiae),
        cmocka_unit_test(faults_are_named),
        cmocka_unit_test(a_record_that_lacks_a_minutia_is_refused),
        cmocka_unit_test(a_compact_card_is_read_when_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
