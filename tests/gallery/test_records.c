#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/galleries.h"

/* The SHA-256 of "abc", from FIPS 180. */
#define ABC_FILE                                                                                   \
    "gallery/sources/ba/ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"

static const whorl_record ANN = {.id = "ann"};

static whorl_record with_source(const char *id, const char *content)
{
    return (whorl_record){.id = id, .source = {.data = content, .size = strlen(content)}};
}

static bool exists(const char *folder, const char *name)
{
    return access(path_join(folder, name).text, F_OK) == 0;
}

static void assert_holds(whorl_gallery *gallery, int64_t print, uint64_t seed)
{
    whorl_template *features[2] = {scattered_template(seed)};
    assert_ok(whorl_gallery_template(gallery, print, &features[1], NULL));
    whorl_bytes bytes[2];
    for (int i = 0; i < 2; i++) {
        assert_ok(whorl_template_encode(features[i], &bytes[i], NULL));
        whorl_template_free(features[i]);
    }
    assert_int_equal(bytes[0].size, bytes[1].size);
    assert_memory_equal(bytes[0].data, bytes[1].data, bytes[0].size);
    whorl_bytes_free(&bytes[0]);
    whorl_bytes_free(&bytes[1]);
}

static void a_taken_id_follows_the_policy(void **state)
{
    whorl_gallery *gallery = scratch_gallery(*state);
    assert_int_equal(add_scattered(gallery, ANN, 1, WHORL_TAKEN_REFUSE), WHORL_OUTCOME_ENROLLED);
    for (whorl_if_taken policy = WHORL_TAKEN_REFUSE; policy <= WHORL_TAKEN_ADD; policy++)
        assert_int_equal(add_scattered(gallery, ANN, 1, policy), WHORL_OUTCOME_ALREADY_THERE);
    assert_int_equal(add_scattered(gallery, ANN, 2, WHORL_TAKEN_REFUSE), WHORL_OUTCOME_SKIPPED);
    assert_int_equal(add_scattered(gallery, ANN, 2, WHORL_TAKEN_ADD), WHORL_OUTCOME_ENROLLED);
    assert_holds(gallery, 1, 1);
    assert_holds(gallery, 2, 2);

    assert_int_equal(add_scattered(gallery, ANN, 3, WHORL_TAKEN_REPLACE), WHORL_OUTCOME_REPLACED);
    assert_int_equal(gallery_info(gallery).records, 1);
    assert_holds(gallery, 3, 3);
    whorl_template *gone;
    assert_int_equal(whorl_gallery_template(gallery, 1, &gone, NULL), WHORL_ERR_NOT_FOUND);
    whorl_gallery_close(gallery);
}

static void a_failed_call_stores_nothing(void **state)
{
    whorl_gallery *gallery = scratch_gallery(*state);
    whorl_template *features = scattered_template(1);
    const whorl_record_print print = {.features = features};
    whorl_record records[] = {with_source("ann", "abc"), with_source("ann", "other")};
    for (size_t i = 0; i < 2; i++) {
        records[i].prints = &print;
        records[i].print_count = 1;
    }
    whorl_error error;
    assert_int_equal(whorl_gallery_add(gallery, records, 2, NULL, NULL, &error),
                     WHORL_ERR_CONFLICT);
    assert_non_null(strstr(error.message, "'ann'"));

    const whorl_add_options replacing = {.if_taken = WHORL_TAKEN_REPLACE};
    assert_int_equal(whorl_gallery_add(gallery, records, 2, &replacing, NULL, NULL),
                     WHORL_ERR_CONFLICT);

    /* The second record's file cannot be written, after the first one's has been. */
    records[1].id = "bob";
    add_scattered(gallery, with_source("cy", "third"), 1, WHORL_TAKEN_REFUSE);
    write_text_file(path_join(*state, "gallery/sources/d9").text, "in the way");
    assert_int_equal(whorl_gallery_add(gallery, records, 2, NULL, NULL, NULL), WHORL_ERR_IO);
    assert_int_equal(gallery_info(gallery).people, 1);
    assert_false(exists(*state, ABC_FILE));
    whorl_template_free(features);
    whorl_gallery_close(gallery);
}

static void ids_are_checked(void **state)
{
    whorl_gallery *gallery = scratch_gallery(*state);
    char longest[WHORL_MAX_NAME + 2] = {0};
    memset(longest, 'x', WHORL_MAX_NAME + 1);
    whorl_template *features = scattered_template(1);
    whorl_record record = {.prints = &(whorl_record_print){.features = features}, .print_count = 1};
    const char *const refused[] = {NULL, "", "a\nb", "\033[2J", "a\177", "\302\233", longest};
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++) {
        record.id = refused[i];
        assert_int_equal(whorl_gallery_add(gallery, &record, 1, NULL, NULL, NULL),
                         record.id == longest ? WHORL_ERR_LIMIT : WHORL_ERR_ARGUMENT);
    }
    const char *const accepted[] = {longest + 1, "Jos\303\251", "Jos\351", "'); DROP TABLE people"};
    for (size_t i = 0; i < sizeof accepted / sizeof *accepted; i++) {
        record.id = accepted[i];
        assert_ok(whorl_gallery_add(gallery, &record, 1, NULL, NULL, NULL));
    }
    assert_int_equal(gallery_info(gallery).people, 4);
    whorl_template_free(features);
    whorl_gallery_close(gallery);
}

static void numbers_are_never_reused(void **state)
{
    whorl_gallery *gallery = scratch_gallery(*state);
    add_scattered(gallery, ANN, 1, WHORL_TAKEN_ADD);
    add_scattered(gallery, ANN, 2, WHORL_TAKEN_ADD);
    whorl_removal removal;
    assert_int_equal(whorl_gallery_remove(gallery, "ann", 3, &removal, NULL), WHORL_ERR_NOT_FOUND);
    assert_ok(whorl_gallery_remove(gallery, "ann", 2, &removal, NULL));
    assert_true(removal.records == 1 && removal.prints == 1 && !removal.person);
    assert_ok(whorl_gallery_remove(gallery, "ann", 1, &removal, NULL));
    assert_true(removal.person);
    assert_int_equal(gallery_info(gallery).people, 0);
    add_scattered(gallery, ANN, 9, WHORL_TAKEN_REFUSE);
    assert_holds(gallery, 3, 9);
    whorl_gallery_close(gallery);
}

static void a_shared_source_goes_with_its_last_owner(void **state)
{
    whorl_gallery *gallery = scratch_gallery(*state);
    add_scattered(gallery, with_source("ann", "abc"), 1, WHORL_TAKEN_REFUSE);
    add_scattered(gallery, with_source("bob", "abc"), 1, WHORL_TAKEN_REFUSE);
    const whorl_gallery_info info = gallery_info(gallery);
    assert_true(info.source_files == 1 && info.source_bytes == 3);
    whorl_removal removal;
    assert_ok(whorl_gallery_remove(gallery, "ann", WHORL_ALL_RECORDS, &removal, NULL));
    assert_true(exists(*state, ABC_FILE));
    assert_ok(whorl_gallery_remove(gallery, "bob", WHORL_ALL_RECORDS, &removal, NULL));
    assert_false(exists(*state, ABC_FILE));
    whorl_gallery_close(gallery);
}

static void repeating_a_killed_removal_finishes_it(void **state)
{
    whorl_gallery *gallery = scratch_gallery(*state);
    add_scattered(gallery, with_source("ann", "abc"), 1, WHORL_TAKEN_REFUSE);
    assert_int_equal(mkdir(path_join(*state, "gallery/index").text, S_IRWXU), 0);
    write_text_file(path_join(*state, "gallery/index/000000").text, "ann");
    write_text_file(path_join(*state, "gallery/index/.whorl-1-0.tmp").text, "ann");
    tamper_with_gallery(*state, "PRAGMA foreign_keys = ON; DELETE FROM people");
    whorl_removal removal;
    assert_int_equal(whorl_gallery_remove(gallery, "ann", WHORL_ALL_RECORDS, &removal, NULL),
                     WHORL_ERR_NOT_FOUND);
    assert_false(exists(*state, ABC_FILE));
    assert_false(exists(*state, "gallery/index/000000"));
    assert_false(exists(*state, "gallery/index/.whorl-1-0.tmp"));
    whorl_gallery_close(gallery);
}

static void the_image_comes_back_at_the_enrolled_resolution(void **state)
{
    whorl_gallery *gallery = scratch_gallery(*state);
    whorl_record record = with_source("ann", "P5 2 2 255 wxyz");
    record.source.read.ppi = 1000;
    add_scattered(gallery, record, 1, WHORL_TAKEN_REFUSE);
    add_scattered(gallery, (whorl_record){.id = "bob"}, 2, WHORL_TAKEN_REFUSE);
    add_scattered(gallery, with_source("cy", "abc"), 3, WHORL_TAKEN_REFUSE);
    write_text_file(path_join(*state, ABC_FILE).text, "abd");

    whorl_image *image;
    assert_ok(whorl_gallery_image(gallery, 1, &image, NULL));
    assert_memory_equal(whorl_image_pixels(image), "wxyz", 4);
    assert_true(whorl_image_ppi_y(image) == 1000);
    whorl_image_free(image);
    assert_int_equal(whorl_gallery_image(gallery, 2, &image, NULL), WHORL_ERR_NOT_FOUND);
    assert_int_equal(whorl_gallery_image(gallery, 3, &image, NULL), WHORL_ERR_DAMAGED);
    whorl_gallery_close(gallery);
}

typedef struct roll_call {
    whorl_gallery *writer;
    size_t seen, limit;
} roll_call;

static bool check_next_person(void *user, const whorl_person *person)
{
    roll_call *call = user;
    char id[32];
    snprintf(id, sizeof id, "p%05zu", call->seen++);
    assert_string_equal(person->id, id);
    assert_true(person->record_count == 1 && person->print_count == 1);
    assert_int_equal(person->prints[0].origin, WHORL_ORIGIN_IMPORTED);
    if (call->seen == 1) /* would wait in vain if the list held a lock */
        add_scattered(call->writer, ANN, 1, WHORL_TAKEN_REFUSE);
    return call->seen < call->limit;
}

static void a_list_is_ordered_across_pages_and_lets_writers_in(void **state)
{
    whorl_gallery *gallery = scratch_gallery(*state);
    add_crowd(gallery, 300, 300);
    add_crowd(gallery, 0, 300);
    roll_call call = {.writer = scratch_gallery(*state), .limit = 599};
    assert_ok(whorl_gallery_list(
        gallery, &(whorl_gallery_listing){.visit = check_next_person, .user = &call}, NULL));
    assert_int_equal(call.seen, 599);
    whorl_gallery_close(call.writer);
    whorl_gallery_close(gallery);
}

static void a_reader_cannot_write(void **state)
{
    whorl_gallery *gallery = scratch_gallery(*state);
    add_scattered(gallery, ANN, 1, WHORL_TAKEN_REFUSE);
    whorl_gallery_close(gallery);
    assert_ok(
        whorl_gallery_open(path_join(*state, "gallery").text, WHORL_GALLERY_READ, &gallery, NULL));
    whorl_removal removal;
    assert_int_equal(whorl_gallery_remove(gallery, "ann", WHORL_ALL_RECORDS, &removal, NULL),
                     WHORL_ERR_IO);
    assert_int_equal(gallery_info(gallery).people, 1);
    whorl_gallery_close(gallery);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_taken_id_follows_the_policy),
        scratch_test(a_failed_call_stores_nothing),
        scratch_test(ids_are_checked),
        scratch_test(numbers_are_never_reused),
        scratch_test(a_shared_source_goes_with_its_last_owner),
        scratch_test(repeating_a_killed_removal_finishes_it),
        scratch_test(the_image_comes_back_at_the_enrolled_resolution),
        scratch_test(a_list_is_ordered_across_pages_and_lets_writers_in),
        scratch_test(a_reader_cannot_write),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
