#include <string.h>

#include "support/galleries.h"

enum {
    LATENTS = 70, /* more than one batch */
    THREADS = 4,
    EVENTS = 10,
};

static whorl_kept_latent keep(whorl_gallery *gallery, int name, uint64_t seed, whorl_markup markup)
{
    const char text[] = {(char)('0' + name), '\0'};
    whorl_template *features = scattered_template(seed);
    markup.features = features;
    const whorl_latent latent = {.case_id = "case",
                                 .exhibit = "exhibit",
                                 .name = text,
                                 .source = {.data = "abc", .size = 3},
                                 .markup = markup};
    whorl_kept_latent kept;
    assert_ok(whorl_latent_add(gallery, &latent, &kept, NULL));
    whorl_template_free(features);
    return kept;
}

static void every_revision_comes_back(void **state)
{
    whorl_gallery *gallery = scratch_gallery(*state);
    const whorl_point corners[] = {{0.1, 2}, {300, 1.0 / 3}, {150, 400}};
    const whorl_markup first = {
        .steering = {.pose = {.limit_rotation = true,
                              .rotation = 30.5,
                              .orientation = -12.25,
                              .mirrored = true},
                     .sources = {{2, 7}, 2}},
        .region = {corners, 3},
        .light_ridges = true,
    };
    const int64_t latent = keep(gallery, 0, 1, first).number;
    assert_false(keep(gallery, 0, 1, first).changed);
    assert_int_equal(keep(gallery, 0, 1, (whorl_markup){.steering.either_way = true}).revision, 2);

    whorl_markup *read;
    assert_ok(whorl_latent_markup(gallery, latent, 1, &read, NULL));
    const whorl_probe_options *pose = &read->steering.pose;
    assert_true(read->light_ridges && pose->limit_rotation && pose->mirrored);
    assert_true(pose->rotation == 30.5 && pose->orientation == -12.25);
    assert_int_equal(read->steering.sources.count, 2);
    assert_int_equal(read->steering.sources.items[1], 7);
    assert_int_equal(read->region.corner_count, 3);
    assert_memory_equal(read->region.corners, corners, sizeof corners);
    whorl_markup_free(read);
    assert_ok(whorl_latent_markup(gallery, latent, WHORL_NEWEST_REVISION, &read, NULL));
    assert_true(read->steering.either_way && !read->light_ridges);
    whorl_markup_free(read);
    assert_int_equal(whorl_latent_markup(gallery, latent, 3, &read, NULL), WHORL_ERR_NOT_FOUND);

    whorl_bytes file;
    assert_ok(whorl_latent_file(gallery, latent, &file, NULL));
    assert_int_equal(file.size, 3);
    assert_memory_equal(file.data, "abc", 3);
    whorl_bytes_free(&file);
    whorl_gallery_close(gallery);
}

static bool until_something_is_done(void *user, uint64_t done, uint64_t total)
{
    (void)user;
    (void)total;
    return done == 0;
}

static void a_cancelled_search_goes_on_from_where_it_was(void **state)
{
    whorl_gallery *gallery = scratch_gallery(*state);
    add_scattered(gallery, (whorl_record){.id = "ann"}, 1, WHORL_TAKEN_REFUSE);
    for (int i = 0; i < LATENTS; i++)
        keep(gallery, i, 1, (whorl_markup){0});
    whorl_latent_run first, second;
    const whorl_run_options stopping = {.progress.report = until_something_is_done};
    assert_int_equal(whorl_latents_search(gallery, &stopping, &first, NULL), WHORL_ERR_CANCELLED);
    assert_in_range(first.new_hits, 1, LATENTS - 1);
    assert_ok(whorl_latents_search(gallery, NULL, &second, NULL));
    assert_int_equal(second.comparisons, LATENTS - first.new_hits);
    assert_int_equal(second.new_hits, LATENTS - first.new_hits);
    assert_int_equal(second.waiting_hits, LATENTS);
    whorl_gallery_close(gallery);
}

static bool append_events(const char *path)
{
    const whorl_audit_event event = {.kind = "verification", .print = 1, .details = "{\"of\":1}"};
    whorl_gallery *gallery;
    whorl_audit *log = NULL;
    bool going = whorl_gallery_open(path, WHORL_GALLERY_READ, &gallery, NULL) == WHORL_OK &&
                 whorl_gallery_set_actor(gallery, "Bo", NULL) == WHORL_OK &&
                 whorl_audit_open(gallery, NULL, WHORL_AUDIT_APPEND, &log, NULL) == WHORL_OK;
    for (int i = 0; i < EVENTS && going; i++)
        going = whorl_audit_append(log, &event, NULL, NULL) == WHORL_OK;
    whorl_audit_close(log);
    whorl_gallery_close(gallery);
    return going;
}

static bool count_entry(void *count, const whorl_audit_entry *entry)
{
    assert_string_equal(entry->id, "ann");
    assert_string_equal(entry->details, "{\"of\":1}");
    ++*(int *)count;
    return true;
}

static void threads_append_their_own_events(void **state)
{
    whorl_gallery *gallery = scratch_gallery(*state);
    add_scattered(gallery, (whorl_record){.id = "ann"}, 1, WHORL_TAKEN_REFUSE);
    int succeeded = 0;
#pragma omp parallel for num_threads(THREADS) reduction(+ : succeeded)
    for (int i = 0; i < THREADS; i++)
        succeeded += append_events(path_join(*state, "gallery").text);
    assert_int_equal(succeeded, THREADS);

    whorl_audit *log;
    assert_ok(whorl_audit_open(gallery, NULL, WHORL_AUDIT_APPEND, &log, NULL));
    const whorl_audit_event refused[] = {
        {0}, {.kind = "Ann Doe"}, {.kind = "a", .details = "[1]"}, {.kind = "a", .print = 9}};
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++)
        assert_int_not_equal(whorl_audit_append(log, &refused[i], NULL, NULL), WHORL_OK);

    int count = 0;
    whorl_audit_summary summary;
    const whorl_audit_listing listing = {.actor = "Bo", .visit = count_entry, .user = &count};
    assert_ok(whorl_audit_read(log, &listing, &summary, NULL));
    assert_int_equal(count, THREADS * EVENTS);
    assert_int_equal(summary.entries, 1 + count);
    whorl_audit_close(log);
    whorl_gallery_close(gallery);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(every_revision_comes_back),
        scratch_test(a_cancelled_search_goes_on_from_where_it_was),
        scratch_test(threads_append_their_own_events),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
