/* Text matrices as people type and save them. */
#include <math.h>

#include "base/numeric.h"
#include "formats/reading.h"
#include "formats/text/matrix.h"
#include "os/text/decimal.h"

static whorl_status decode(wh_span file, wh_matrix *matrix, whorl_error *error)
{
    *matrix = (wh_matrix){.max_side = 4, .doubles = true};
    return wh_matrix_decode(file, matrix, error);
}

static void assert_reads(wh_span file, int width, int height, const double *values)
{
    wh_matrix matrix;
    whorl_error error = {0};
    if (decode(file, &matrix, &error) != WHORL_OK || matrix.width != width ||
        matrix.height != height ||
        memcmp(matrix.values.data, values, sizeof *values * width * height) != 0)
        fail_msg("misread: %s\n%s", (const char *)file.data, error.message);
    wh_writer_discard(&matrix.values);
}

static void every_spelling_gives_the_same_matrix(void **state)
{
    (void)state;
    static const char *const SPELLINGS[] = {
        "1 -2.5 3\n0.25 5 60\n",
        "  +1\t-2.5\t3\t\r\n\r\n.25\t5.\t6e1\x1A",
        "1,-2.5,3,\r0.25,5,60,\r,,,\r",
        "\xEF\xBB\xBF+1, -2.5, 3\n1/4, 5, 60",
        "sep=;\n1;-2,5;3\n0,25;5;60\n",
        "1 -2,5 3\n,25 5 60\n",
        "1,\"-2,5\",3\n\"0,25\",5,60\n",
        "\"1\",\"-2.5\",\"3\"\n\"0.25\",\"5\",\"60\"\n",
        "[['1', '-2.5', '3'], ['0.25', '5', '60']]",
        "My kernel (v2), 3 x 2\n\na,b,c\n,1,-2.5,3\n,0.25,5,60\n",
        "# a, b; c\n% d\n1 -2.5 3 # e\n0.25 5 60 // f\n",
        "| 1 | \342\210\2222.5 | 3 |\n| 0.25 |\302\2405 | 60 |\n",
        "```\n((1,-2.5,3),(0.25,5,60))\n```\n",
        "[[1,-2.5,3],[0.25,5,60]]",
        "[[ 1.  -2.5\n   3. ]\n [ 0.25 5.\n  60. ]]\n",
        "k = np.array([[1, -2.5, 3],\n  [0.25, 5, 60]])\n",
        "k = [1 -2.5 3; 0.25 5 60];",
        "[1, -2.5, 3;\n 0.25, 5, 60]",
        "1,-2.5,3;0.25,5,60",
        "float k[2][3] = {\n {1, -2.5, 3},\n {0.25, 5, 60},\n};\n",
    };
    for (size_t i = 0; i < WH_COUNT(SPELLINGS); i++)
        assert_reads((wh_span){SPELLINGS[i], strlen(SPELLINGS[i])}, 3, 2,
                     (double[]){1, -2.5, 3, 0.25, 5, 60});
    assert_reads(LITERAL("\xFF\xFE"
                         "1\0\t\0"
                         "2\0\r\0\n\0"),
                 2, 1, (double[]){1, 2});
    assert_reads(LITERAL("[1;2;1]"), 1, 3, (double[]){1, 2, 1});
    assert_reads(LITERAL("0,5;2;1"), 3, 1, (double[]){0.5, 2, 1});
    assert_reads(LITERAL("1,200,255"), 3, 1, (double[]){1, 200, 255});
}

static void doubt_is_named(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"", "no numbers"},
        {"1 2 3\n\n4 5\n", "line 1 has 3 numbers, and line 3 has 2"},
        {"1,,3\n4,5,6\n", "line 1: a cell is empty"},
        {",0,1\n0,5,6\n", "line 1: a cell is empty"},
        {"nan nan nan\n1 2 3\n", "line 1, column 1: 'nan'"},
        {"1,2,#N/A\n", "column 3: '#N/A'"},
        {"1,2,#DIV/0!\n", "column 3: '#DIV/0!'"},
        {"1,2,(3)\n", "'(3)'"},
        {"(0,5);(2)\n1;2\n", "'(0,5)'"},
        {"1 2 1e99\n", "'1e99' is not a finite number"},
        {"1 2 1/0\n", "'1/0' is not a finite number"},
        {"1 O 1\n2 0 2\n", "if this line is a title"},
        {"1 2 3\ntotal 6\n", "line 2, column 1: 'total'"},
        {"r1,1,2\nr2,3,4\n", "has 'r2'"},
        {"1,234 5\n6 7\n", "1,234 is ambiguous"},
        {"1,5 2.5\n", "a decimal point"},
        {"1,2,3\n4 5 6\n", "keep to one"},
        {"1 000;2\n3 000;4\n", "line 1, column 1: '1 000'"},
        {"1/16 * [\n[1, 2, 1]]", "'*'"},
        {"1/16 *\n1 2 1\n", "'*'"},
        {"1 2 1 / 4\n1 2 1\n1 2 1\n", "'/'"},
        {"[[1 2 1]] / 4", "'/'"},
        {"first 1 2 1\n2 4 2\n", "if this line is a title"},
        {"k [[1, 2, 1],\n[2, 4, 2]]", "'k'"},
        {"[[1, 2, 1], [2, 4", "ragged"},
        {"[[1, 2, 1],", "never closed"},
        {"1 2 3 4 5", "more columns than the limit of 4"},
        {"1\n2\n3\n4\n5\n", "line 5: more rows"},
    };
    for (size_t i = 0; i < WH_COUNT(CASES); i++) {
        wh_matrix matrix;
        whorl_error error = {0};
        decode((wh_span){CASES[i][0], strlen(CASES[i][0])}, &matrix, &error);
        wh_writer_discard(&matrix.values);
        if (!strstr(error.message, CASES[i][1]))
            fail_msg("\"%s\" does not say \"%s\"", error.message, CASES[i][1]);
    }
}

static void any_text_gives_a_whole_matrix_or_a_message(void **state)
{
    (void)state;
    static const char LETTERS[] = "0111 \n\n,,;.-e/#\"[]{=(x\r\xE2";
    unsigned seed = 1;
    for (int round = 0; round < 50000; round++) {
        char text[16];
        const size_t size = (size_t)rand_r(&seed) % sizeof text;
        for (size_t i = 0; i < size; i++)
            text[i] = LETTERS[rand_r(&seed) % strlen(LETTERS)];
        wh_matrix matrix;
        whorl_error error = {0};
        if (decode((wh_span){text, size}, &matrix, &error) == WHORL_OK)
            assert_int_equal(matrix.values.size, sizeof(double) * matrix.width * matrix.height);
        else
            assert_true(error.message[0]);
        wh_writer_discard(&matrix.values);
    }
}

static void any_float_is_written_so_that_it_reads_back(void **state)
{
    (void)state;
    char text[WH_DECIMAL_SIZE];
    for (uint64_t bits = 1; bits <= UINT32_MAX; bits += 40009) {
        const float value = wh_bits_float((uint32_t)bits);
        if (!isfinite(value))
            continue;
        const size_t length = wh_decimal_write(value, text);
        text[length] = '\0';
        assert_true(strtof(text, NULL) == value && (float)wh_decimal_read(text, length) == value);
    }
    assert_int_equal(wh_decimal_write(-0.1F, text), strlen("-0.1"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_gives_the_same_matrix),
        cmocka_unit_test(doubt_is_named),
        cmocka_unit_test(any_text_gives_a_whole_matrix_or_a_message),
        cmocka_unit_test(any_float_is_written_so_that_it_reads_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
