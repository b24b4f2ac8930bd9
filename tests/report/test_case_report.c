#include <stdlib.h>
#include <string.h>

#include "gallery/gallery.h"
#include "report/html.h"
#include "support/galleries.h"
#include "support/templates.h"

enum {
    ANN = 1, /* the people's prints, and their seeds */
    BOB = 2,
};

/* Ann's own print, searched against her and Bob. */
typedef struct searched {
    whorl_gallery *gallery;
    whorl_template *features;
    whorl_candidates *candidates;
    whorl_sha256 file;
    whorl_print print;
    whorl_case_report report;
    whorl_bytes html;
} searched;

static void begin(searched *it, const char *folder)
{
    *it = (searched){.gallery = scratch_gallery(folder), .features = scattered_template(ANN)};
    add_scattered(it->gallery, (whorl_record){.id = "ann"}, ANN, WHORL_TAKEN_REFUSE);
    add_scattered(it->gallery, (whorl_record){.id = "bob"}, BOB, WHORL_TAKEN_REFUSE);
    whorl_index *index;
    whorl_searcher *searcher;
    whorl_probe *probe = probe_of(it->features);
    assert_ok(whorl_gallery_index(it->gallery, 1, NULL, &index, NULL));
    assert_ok(whorl_searcher_create(index, &(whorl_searcher_options){.device = WHORL_DEVICE_CPU},
                                    &searcher, NULL));
    assert_ok(whorl_search(searcher, probe, NULL, &it->candidates, NULL));
    whorl_searcher_free(searcher);
    whorl_index_free(index);
    whorl_probe_free(probe);
    assert_ok(whorl_sha256_of("mark", 4, &it->file, NULL));
    it->report =
        (whorl_case_report){.probe = {.file = &it->file, .number = 1, .features = it->features},
                            .print = &it->print,
                            .gallery_prints = 2,
                            .candidates = it->candidates};
}

static void end(searched *it)
{
    whorl_bytes_free(&it->html);
    whorl_candidates_free(it->candidates);
    whorl_template_free(it->features);
    whorl_gallery_close(it->gallery);
}

static whorl_status write_report(searched *it)
{
    whorl_bytes_free(&it->html);
    return whorl_report_case(it->gallery, &it->report, &it->html, NULL);
}

static bool says(searched *it, const char *text)
{
    assert_ok(write_report(it));
    char *page = strndup((const char *)it->html.data, it->html.size);
    const bool found = strstr(page, text) != NULL;
    free(page);
    return found;
}

static int64_t decide(searched *it, size_t place, int64_t print, whorl_conclusion conclusion)
{
    int64_t number;
    const whorl_comparison compared = {.probe = it->file, .probe_print = place, .print = print};
    const whorl_finding finding = {
        .conclusion = conclusion, .note = "the deltas", .authenticated = true};
    assert_ok(whorl_decision_record(it->gallery, &compared, &finding, &number, NULL));
    return number;
}

static void the_conclusion_is_the_latest_on_this_mark_and_candidate(void **state)
{
    searched it;
    begin(&it, *state);
    decide(&it, 2, ANN, WHORL_IDENTIFICATION);
    assert_true(says(&it, "No examiner has recorded a decision"));
    decide(&it, 1, BOB, WHORL_EXCLUSION);
    assert_true(says(&it, "conclusion: <strong>none recorded."));
    decide(&it, 1, ANN, WHORL_INCONCLUSIVE);
    const int64_t latest = decide(&it, 1, ANN, WHORL_IDENTIFICATION);
    assert_true(says(&it, "conclusion: <strong>identification, not verified.</strong> Decision 4"));
    assert_true(says(&it, "<em>superseded</em>"));
    assert_false(says(&it, "<strong>inconclusive"));

    assert_ok(whorl_gallery_set_actor(it.gallery, "a second examiner", NULL));
    const whorl_finding agreed = {.conclusion = WHORL_IDENTIFICATION};
    assert_ok(whorl_decision_verify(it.gallery, latest, &agreed, NULL));
    assert_true(says(&it, "conclusion: <strong>identification, verified."));
    it.report.candidate = BOB;
    assert_true(says(&it, "conclusion: <strong>exclusion, not verified."));
    end(&it);
}

static void what_cannot_be_reported_gives_no_page(void **state)
{
    searched it;
    begin(&it, *state);
    it.report.candidate = 3;
    assert_int_equal(write_report(&it), WHORL_ERR_NOT_FOUND);
    it.report.candidate = 0;
    whorl_template *fewer = turned_template(it.features, 4, 0);
    it.report.probe.features = fewer;
    assert_int_equal(write_report(&it), WHORL_ERR_ARGUMENT);
    assert_null(it.html.data);
    whorl_template_free(fewer);
    it.report.probe.features = NULL;
    assert_int_equal(write_report(&it), WHORL_ERR_ARGUMENT);
    end(&it);
}

typedef struct eraser {
    whorl_gallery *gallery;
    bool due;
} eraser;

/* A report reads decisions once it has the print in hand. The erasure follows that transaction. */
static int erase_after_decisions(unsigned event, void *user, void *statement, void *sql)
{
    (void)event, (void)statement;
    eraser *other = user;
    other->due |= strstr(sql, "decisions") != NULL;
    if (!other->due || strncmp(sql, "BEGIN", strlen("BEGIN")) != 0)
        return 0;
    wh_database *database = other->gallery->database;
    wh_database_begin_write(database);
    wh_run_script(database, "DELETE FROM people WHERE id = 'ann'");
    assert_ok(wh_database_end(database, WHORL_OK, NULL));
    return 0;
}

static void a_candidate_erased_during_the_writing_gives_no_page(void **state)
{
    searched it;
    begin(&it, *state);
    eraser other = {.gallery = scratch_gallery(*state)};
    wh_database *database = it.gallery->database;
    wh_database_begin_read(database);
    sqlite3_trace_v2(sqlite3_db_handle(wh_query_all(database, "SELECT 1")), SQLITE_TRACE_STMT,
                     erase_after_decisions, &other);
    assert_ok(wh_database_end(database, WHORL_OK, NULL));
    assert_int_equal(write_report(&it), WHORL_ERR_CONFLICT);
    assert_null(it.html.data);
    it.report.candidate = BOB;
    assert_ok(write_report(&it));
    end(&it);
    whorl_gallery_close(other.gallery);
}

static void assert_written(wh_writer *out, const char *expected)
{
    wh_write_bytes(out, "", 1);
    assert_string_equal((const char *)out->data, expected);
    wh_writer_discard(out);
}

static void any_bytes_become_text(void **state)
{
    (void)state;
    wh_writer out = {0};
    wh_html_escaped(&out, "<a b='\"'>&\x1b\n");
    assert_written(&out, "&#60;a b=&#39;&#34;&#39;&#62;&#38;\uFFFD\n");
    wh_html_escaped(&out, "caf\xe9");
    assert_written(&out, "caf\\xe9");
}

static void small_rates_are_powers_of_ten(void **state)
{
    (void)state;
    const struct {
        double rate;
        const char *text;
    } rates[] = {{1, "1"},
                 {0.0314, "0.031"},
                 {9.96e-5, "1.0&nbsp;×&nbsp;10<sup>−4</sup>"},
                 {2e-15, "2.0&nbsp;×&nbsp;10<sup>−15</sup>"}};
    for (size_t i = 0; i < WH_COUNT(rates); i++) {
        wh_writer out = {0};
        wh_html_rate(&out, rates[i].rate);
        assert_written(&out, rates[i].text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_conclusion_is_the_latest_on_this_mark_and_candidate),
        scratch_test(what_cannot_be_reported_gives_no_page),
        scratch_test(a_candidate_erased_during_the_writing_gives_no_page),
        cmocka_unit_test(any_bytes_become_text),
        cmocka_unit_test(small_rates_are_powers_of_ten),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
