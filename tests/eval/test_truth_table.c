#include "support/support.h"

#include <string.h>

#include "base/numeric.h"
#include "os/file.h"

static whorl_status read_table(void **state, wh_span file, whorl_truth **truth, whorl_error *error)
{
    const test_path path = path_join(*state, "truth.csv");
    assert_ok(wh_file_write(path.text, &file, 1, WH_FILE_ORDINARY, error));
    return whorl_truth_read(path.text, truth, error);
}

static whorl_truth *truth_of(void **state, wh_span file)
{
    whorl_error error;
    whorl_truth *truth;
    assert_ok(read_table(state, file, &truth, &error));
    return truth;
}

static wh_span text(const char *table)
{
    return (wh_span){table, strlen(table)};
}

static void expect_the_usual_mates(whorl_truth *truth)
{
    assert_true(whorl_truth_is_mate(truth, "p", "a"));
    assert_true(whorl_truth_is_mate(truth, "p", "b"));
    assert_true(whorl_truth_is_mate(truth, "q", "c"));
    assert_false(whorl_truth_is_mate(truth, "p", "c"));
    assert_false(whorl_truth_is_mate(truth, "q", "a"));
    assert_true(whorl_truth_has_mate(truth, "q"));
    assert_false(whorl_truth_has_mate(truth, "r"));
    whorl_truth_free(truth);
}

static void every_way_of_saving_gives_the_same_mates(void **state)
{
    const char *const tables[] = {
        "probe,mate\np,a\nq,c\np,b",
        "\xEF\xBB\xBFprobe,mate\r\np,a\r\nq,c\r\np,b\r\n",
        "probe\tmate\rp\ta\rq\tc\rp\tb\r",
        "sep=;\nThe 5\" cards, by probe\n\nMate;Probe\na;p\n;\n\nc;q\nb;p\n",
        "\"probe\", \"mate\"\n \"p\" , a \nq\xC2\xA0,\"c\"\np,b\nr,\n",
        "note,PROBE,MATE\n\"two,\nlines\",p,a\n\"\"\"\",q,c\n,p,b,\n",
        "probe,mate\nmarks/p.PNG,a.png\nC:\\marks\\q.jpeg,cards\\c.tif\nmarks/p.png,cards/b.xyt\n",
        "probe,mate\np.lffs,a.ebts\nq.PPM,c.fmr\np.j2k,b.raw\n",
    };
    for (size_t i = 0; i < WH_COUNT(tables); i++)
        expect_the_usual_mates(truth_of(state, text(tables[i])));

    const uint16_t wide[] = u"\uFEFFprobe\tmate\r\np\ta\r\nq\tc\r\np\tb\r\n";
    expect_the_usual_mates(truth_of(state, (wh_span){wide, sizeof wide - sizeof *wide}));
}

static void names_keep_their_own_punctuation(void **state)
{
    whorl_truth *truth = truth_of(state, text("probe,mate\ncase.12,j.doe\n\"a,\"\"b\",cards/7\n"));
    assert_true(whorl_truth_is_mate(truth, "case.12", "j.doe"));
    assert_false(whorl_truth_is_mate(truth, "case.12", "j"));
    assert_false(whorl_truth_has_mate(truth, "case"));
    assert_true(whorl_truth_is_mate(truth, "a,\"b", "cards/7"));
    assert_false(whorl_truth_is_mate(truth, "a,\"b", "7"));
    whorl_truth_free(truth);
}

static void a_bad_table_is_refused_with_its_cause(void **state)
{
    const char *const cases[][2] = {
        {"", "truth.csv: no line names the columns"},
        {"p,a\nq,c\n", "no line names the columns"},
        {"probe,mate\n\n", "no row has both"},
        {"title\nprobe,mate,mate\np,a,b\n", "line 2: a column name occurs twice"},
        {"probe,mate\np,a\n\"q,c\nr,d\n", "line 3: a quote is never closed"},
        {"probe,mate\r\np,a\r\n\r\n,b\r\n", "line 4: the mate 'b' has no probe"},
        {"probe,mate\nx/p.png,a\ny/p.png,b\n", "lines 2 and 3"},
    };
    for (size_t i = 0; i < WH_COUNT(cases); i++) {
        whorl_error error;
        whorl_truth *truth;
        assert_int_not_equal(read_table(state, text(cases[i][0]), &truth, &error), WHORL_OK);
        assert_null(truth);
        assert_non_null(strstr(error.message, cases[i][1]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(every_way_of_saving_gives_the_same_mates),
        scratch_test(names_keep_their_own_punctuation),
        scratch_test(a_bad_table_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
