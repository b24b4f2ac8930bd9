#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "support/galleries.h"

enum {
    FILES = 70
}; /* several batches on one thread */

/* What a run reported: a letter for each file, from whorl_outcome's Enrolled, Replaced, Already
 * there and Skipped. */
typedef struct journal {
    char outcomes[FILES + 1];
    size_t count;
    char last_path[PATH_MAX];
    uint64_t stop_at;
    size_t progress_reports;
} journal;

static void note_file(void *user, const whorl_ingested *file)
{
    journal *notes = user;
    assert_true(strcmp(notes->last_path, file->path) < 0);
    snprintf(notes->last_path, sizeof notes->last_path, "%s", file->path);
    assert_int_equal(file->error != NULL, file->outcome == WHORL_OUTCOME_SKIPPED);
    if (file->error)
        assert_memory_equal(file->error->message, file->path, strlen(file->path));
    notes->outcomes[notes->count++] = "ERAS"[file->outcome];
}

static bool note_progress(void *user, uint64_t done, uint64_t total)
{
    (void)total;
    journal *notes = user;
    notes->progress_reports++;
    return !notes->stop_at || done < notes->stop_at;
}

static void write_print(const char *folder, const char *name, uint64_t seed)
{
    const test_path prints = path_join(folder, "prints");
    mkdir(prints.text, S_IRWXU);
    whorl_template *features = scattered_template(seed);
    assert_ok(whorl_write_template(features, path_join(prints.text, name).text, "xyt", NULL));
    whorl_template_free(features);
}

static void write_prints(const char *folder)
{
    for (int i = 0; i < FILES; i++) {
        char name[32];
        snprintf(name, sizeof name, "%02d.xyt", i);
        write_print(folder, name, (uint64_t)i);
    }
}

static journal ingest(const char *folder, whorl_ingest_options options, uint64_t stop_at)
{
    const test_path prints = path_join(folder, "prints");
    whorl_file_list *files;
    assert_ok(whorl_list_files((const char *[]){prints.text}, 1, &files, NULL));
    journal notes = {.stop_at = stop_at};
    options.threads = options.threads ? options.threads : 1;
    options.progress = (whorl_progress){note_progress, &notes};
    options.report = note_file;
    options.user = &notes;
    assert_int_equal(whorl_ingest(path_join(folder, "gallery").text, files, &options, NULL),
                     stop_at ? WHORL_ERR_CANCELLED : WHORL_OK);
    whorl_file_list_free(files);
    return notes;
}

static void assert_counts(const char *folder, uint64_t people, uint64_t records)
{
    whorl_gallery *gallery = scratch_gallery(folder);
    const whorl_gallery_info info = gallery_info(gallery);
    whorl_gallery_close(gallery);
    assert_int_equal(info.people, people);
    assert_int_equal(info.records, records);
}

static void a_cancelled_run_keeps_its_work_and_a_repeat_finishes_it(void **state)
{
    write_prints(*state);
    journal notes = ingest(*state, (whorl_ingest_options){0}, 40);
    assert_int_equal(strspn(notes.outcomes, "E"), 40);
    assert_counts(*state, 40, 40);

    notes = ingest(*state, (whorl_ingest_options){.threads = 3}, 0);
    assert_int_equal(strspn(notes.outcomes, "A"), 40);
    assert_int_equal(strspn(notes.outcomes + 40, "E"), FILES - 40);

    /* Progress is reported once for each batch and once for each extraction. */
    notes = ingest(*state, (whorl_ingest_options){.threads = 3}, 0);
    assert_int_equal(strspn(notes.outcomes, "A"), FILES);
    assert_int_equal(notes.progress_reports, 1);
}

static void files_of_one_run_conflict_and_never_replace_one_another(void **state)
{
    write_print(*state, "ann.1", 1);
    write_print(*state, "ann.2", 2);
    write_print(*state, "ann.3", 1);
    write_text_file(path_join(*state, "prints/ann.4").text, "not a print");
    write_print(*state, "bob.1", 3);
    whorl_ingest_options options = {0};
    assert_string_equal(ingest(*state, options, 0).outcomes, "ESASE");
    options.add.if_taken = WHORL_TAKEN_REPLACE;
    assert_string_equal(ingest(*state, options, 0).outcomes, "ASASA");
    write_print(*state, "ann.1", 4);
    assert_string_equal(ingest(*state, options, 0).outcomes, "RSSSA");
    assert_counts(*state, 2, 2);
    write_print(*state, "ann.3", 4);
    options.add.if_taken = WHORL_TAKEN_ADD;
    assert_string_equal(ingest(*state, options, 0).outcomes, "AEASA");
    assert_counts(*state, 2, 3);
}

static void the_files_of_one_person_do_not_conflict_across_batches(void **state)
{
    write_prints(*state);
    whorl_ingest_options options = {.id = "ann"};
    ingest(*state, options, 10);
    assert_int_equal(strspn(ingest(*state, options, 0).outcomes + 10, "E"), FILES - 10);

    options.add.if_taken = WHORL_TAKEN_REPLACE;
    assert_int_equal(strspn(ingest(*state, options, 0).outcomes, "A"), FILES);
    write_print(*state, "00.xyt", 1000);
    const journal notes = ingest(*state, options, 0);
    assert_int_equal(notes.outcomes[0], 'R');
    assert_int_equal(strspn(notes.outcomes + 1, "A"), FILES - 1);
    assert_counts(*state, 1, FILES);
}

/* On one thread, file 32 starts the batch that is extracted while that of file 31 is stored. */
static void a_file_is_judged_after_the_batch_before_it_is_stored(void **state)
{
    write_print(*state, "31.z", 1000);
    assert_string_equal(ingest(*state, (whorl_ingest_options){0}, 0).outcomes, "E");
    write_prints(*state);
    assert_int_equal(remove(path_join(*state, "prints/69.xyt").text), 0);
    const journal notes =
        ingest(*state, (whorl_ingest_options){.add.if_taken = WHORL_TAKEN_REPLACE}, 0);
    assert_int_equal(strspn(notes.outcomes, "E"), 31);
    assert_memory_equal(notes.outcomes + 31, "RS", 2);
    assert_int_equal(strspn(notes.outcomes + 33, "E"), FILES - 33);
    assert_counts(*state, FILES - 1, FILES - 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_cancelled_run_keeps_its_work_and_a_repeat_finishes_it),
        scratch_test(files_of_one_run_conflict_and_never_replace_one_another),
        scratch_test(the_files_of_one_person_do_not_conflict_across_batches),
        scratch_test(a_file_is_judged_after_the_batch_before_it_is_stored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
