#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "ingest/manifest.h"
#include "support/galleries.h"

enum {
    ROUNDS = 2000,
    TEXT_SIZE = 200,
};

static whorl_manifest *parsed(const char *text)
{
    whorl_manifest *manifest;
    whorl_bytes utf8;
    assert_ok(whorl_text_decode(text, strlen(text), "latin1", &utf8, NULL));
    assert_ok(whorl_manifest_parse(utf8.data, utf8.size, "in/list.csv", &manifest, NULL));
    whorl_bytes_free(&utf8);
    return manifest;
}

/* Whatever stands on the middle line, the rows round it are read, and keep their lines. */
static void a_bad_line_spoils_no_other(void **state)
{
    (void)state;
    static const char ALPHABET[] = "\"\",,; \t'=\\/ax1.\xE9\x81";
    wh_random random = {1};
    for (int round = 0; round < ROUNDS; round++) {
        char line[16] = "", text[TEXT_SIZE];
        for (int i = wh_random_below(&random, sizeof line); i-- > 0;)
            line[i] = ALPHABET[wh_random_below(&random, sizeof ALPHABET - 1)];
        snprintf(text, sizeof text, "path,id,position\r\na,A,1\r\n%s\r\n\"b\",B,2", line);
        whorl_manifest *manifest = parsed(text);
        const size_t count = whorl_manifest_count(manifest);
        assert_in_range(count, 2, 3);
        assert_ok(whorl_manifest_check_row(manifest, count - 1, NULL));
        assert_int_equal(manifest->rows[count - 1].line, 4);
        whorl_error error;
        if (whorl_manifest_check_row(manifest, 1, &error) != WHORL_OK)
            assert_non_null(strstr(error.message, "in/list.csv: line 3: "));
        whorl_manifest_free(manifest);
    }
}

static void count_outcome(void *user, const whorl_ingested *file)
{
    ((size_t *)user)[file->outcome]++;
}

/* The rows of a person lie far apart, and one person has too many. */
static void the_rows_of_one_person_do_not_conflict_across_batches(void **state)
{
    enum {
        PEOPLE = 50,
        FINGERS = 3
    };
    const test_path path = path_join(*state, "list.csv");
    FILE *list = fopen(path.text, "w");
    assert_non_null(list);
    fputs("path,id\n", list);
    for (int i = 0; i < PEOPLE * FINGERS; i++) {
        char name[32];
        snprintf(name, sizeof name, "%d.xyt", i);
        whorl_template *features = scattered_template((uint64_t)i);
        assert_ok(whorl_write_template(features, path_join(*state, name).text, NULL, NULL));
        whorl_template_free(features);
        fprintf(list, "%s,P%d\n", name, i % PEOPLE);
    }
    for (int i = 0; i <= WHORL_MAX_FILES_PER_ID; i++)
        fputs("0.xyt,crowded\n", list);
    fclose(list);

    whorl_manifest *manifest;
    assert_ok(whorl_manifest_read(path.text, &manifest, NULL));
    size_t outcomes[WHORL_OUTCOME_SKIPPED + 1] = {0};
    whorl_ingest_options options = {.threads = 1, .report = count_outcome, .user = outcomes};
    const test_path gallery = path_join(*state, "gallery");
    assert_ok(whorl_ingest_manifest(gallery.text, manifest, &options, NULL));
    options.add.if_taken = WHORL_TAKEN_REPLACE;
    assert_ok(whorl_ingest_manifest(gallery.text, manifest, &options, NULL));
    whorl_manifest_free(manifest);
    assert_int_equal(outcomes[WHORL_OUTCOME_ENROLLED], PEOPLE * FINGERS);
    assert_int_equal(outcomes[WHORL_OUTCOME_ALREADY_THERE], PEOPLE * FINGERS);
    assert_int_equal(outcomes[WHORL_OUTCOME_SKIPPED], 2 * (WHORL_MAX_FILES_PER_ID + 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_line_spoils_no_other),
        scratch_test(the_rows_of_one_person_do_not_conflict_across_batches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
