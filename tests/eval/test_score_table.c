#include "support/support.h"

#include <string.h>

#include "base/numeric.h"
#include "os/file.h"

static whorl_status read_scores(void **state, const char *table, bool distances,
                                whorl_scores **scores, whorl_error *error)
{
    const test_path path = path_join(*state, "scores.csv");
    assert_ok(
        wh_file_write(path.text, &(wh_span){table, strlen(table)}, 1, WH_FILE_ORDINARY, error));
    return whorl_scores_read(path.text, distances, scores, error);
}

static void expect_row(const whorl_score *row, const char *probe, const char *id, double score)
{
    assert_string_equal(row->probe, probe);
    assert_string_equal(row->id, id);
    assert_true(row->score == score);
}

static void every_way_of_saving_gives_the_same_rows(void **state)
{
    static const char *const tables[] = {
        "probe,id,score\np,a,1.5\np,b,20\n=q,a,\n",
        "\xEF\xBB\xBFRun 3\r\n\r\nScore;ID;Probe;\r\n1,5;a;p;\r\n;;;\r\nNaN;a;'=q\r\n2E+01;b;p",
        "probe,id,score\nx/p.png,C:\\y\\a.TIF,\"1,5\"\np,b,20\np,b,20\n=q,a,n/a\nEnd of report\n",
    };
    for (size_t i = 0; i < WH_COUNT(tables); i++) {
        whorl_error error;
        whorl_scores *scores;
        assert_ok(read_scores(state, tables[i], false, &scores, &error));
        assert_int_equal(scores->count, 3);
        expect_row(&scores->rows[0], "=q", "a", -INFINITY);
        expect_row(&scores->rows[1], "p", "b", 20);
        expect_row(&scores->rows[2], "p", "a", 1.5);
        whorl_scores_free(scores);
    }
}

static void a_failure_is_last_among_distances_too(void **state)
{
    whorl_error error;
    whorl_scores *scores;
    assert_ok(
        read_scores(state, "probe,id,score\np,a,-inf\np,b,7\np,c,0.5\n", true, &scores, &error));
    expect_row(&scores->rows[0], "p", "c", -0.5);
    expect_row(&scores->rows[1], "p", "b", -7);
    expect_row(&scores->rows[2], "p", "a", -INFINITY);
    whorl_scores_free(scores);
}

static void doubtful_tables_are_refused_with_the_line(void **state)
{
    static const char *const cases[][2] = {
        {"p,a,1\n", "start the table with 'probe,id,score'"},
        {"probe,id,score\n", "lists no scores"},
        {"probe,id,score\np,a,high\n", "line 2: the score 'high'"},
        {"probe,id,score\np,a,1,5\n", "line 2: more cells than columns"},
        {"probe,id,score\np,a,1\n,b,2\n", "line 3: needs both"},
        {"probe,id,score\np,a,1\np,a,2\n", "have two scores"},
        {"probe;id;score\np;a;900\np;b;1,200\n", "line 3: the comma"},
        {"probe;id;score\np;a;1,5\np;b;1.200\n", "line 2: the comma"},
    };
    for (size_t i = 0; i < WH_COUNT(cases); i++) {
        whorl_error error;
        whorl_scores *scores;
        assert_int_not_equal(read_scores(state, cases[i][0], false, &scores, &error), WHORL_OK);
        assert_non_null(strstr(error.message, "scores.csv: "));
        assert_non_null(strstr(error.message, cases[i][1]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(every_way_of_saving_gives_the_same_rows),
        scratch_test(a_failure_is_last_among_distances_too),
        scratch_test(doubtful_tables_are_refused_with_the_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
