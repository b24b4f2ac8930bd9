/* The rules at the head of whorl.h, held against the whole public API. */
#include "support/galleries.h"

static const char JUNK[] = "\x01\x02 no file of any kind";
static const char NOWHERE[] = "/no/such/path";

/* The call fails without an error to explain in, and leaves `handle` NULL. */
#define assert_refused(type, call)                                                                 \
    do {                                                                                           \
        type *handle = (void *)JUNK; /* NOLINT(bugprone-macro-parentheses) */                      \
        assert_int_not_equal(call, WHORL_OK);                                                      \
        assert_null(handle);                                                                       \
    } while (0)

#define assert_no_bytes(call)                                                                      \
    do {                                                                                           \
        whorl_bytes bytes = {(void *)JUNK, 1};                                                     \
        assert_int_not_equal(call, WHORL_OK);                                                      \
        assert_null(bytes.data);                                                                   \
    } while (0)

static whorl_image *pictured_finger(void)
{
    whorl_synth_finger *finger;
    whorl_image *image;
    assert_ok(whorl_synth_finger_create(1, 1, &finger, NULL));
    assert_ok(whorl_synth_image(finger, WHORL_SYNTH_IMPRESSION, 0, &image, NULL));
    whorl_synth_finger_free(finger);
    return image;
}

/* A crash is the failure. */
static void everything_frees_null(void **state)
{
    (void)state;
    whorl_audit_close(NULL);
    whorl_bytes_free(NULL);
    whorl_candidates_free(NULL);
    whorl_cast_free(NULL);
    whorl_det_free(NULL);
    whorl_duplicates_free(NULL);
    whorl_extractor_free(NULL);
    whorl_face_clip_free(NULL);
    whorl_face_reader_free(NULL);
    whorl_file_list_free(NULL);
    whorl_filter_free(NULL);
    whorl_fused_list_free(NULL);
    whorl_gallery_close(NULL);
    whorl_image_free(NULL);
    whorl_index_free(NULL);
    whorl_input_free(NULL);
    whorl_lbp_table_free(NULL);
    whorl_lbptop_free(NULL);
    whorl_liveness_model_free(NULL);
    whorl_manifest_free(NULL);
    whorl_markup_free(NULL);
    whorl_match_free(NULL);
    whorl_probe_free(NULL);
    whorl_query_free(NULL);
    whorl_raster_free(NULL);
    whorl_resident_close(NULL);
    whorl_scores_free(NULL);
    whorl_searcher_free(NULL);
    whorl_synth_finger_free(NULL);
    whorl_template_free(NULL);
    whorl_truth_free(NULL);
    whorl_video_close(NULL);
}

static void refuses_every_file_at(const char *path)
{
    assert_refused(whorl_input, whorl_read_file(path, NULL, &handle, NULL));
    assert_refused(whorl_index, whorl_index_load(path, &handle, NULL, NULL));
    assert_refused(whorl_gallery, whorl_gallery_open(path, WHORL_GALLERY_READ, &handle, NULL));
    assert_refused(whorl_resident, whorl_resident_open(path, NULL, &handle, NULL));
    assert_refused(whorl_manifest, whorl_manifest_read(path, &handle, NULL));
    assert_refused(whorl_truth, whorl_truth_read(path, &handle, NULL));
    assert_refused(whorl_scores, whorl_scores_read(path, false, &handle, NULL));
    assert_refused(whorl_cast, whorl_cast_read(path, &handle, NULL));
    assert_refused(whorl_liveness_model, whorl_liveness_model_read(path, &handle, NULL));
    assert_refused(whorl_face_reader,
                   whorl_face_reader_create(&(whorl_face_options){.cascade = path}, &handle, NULL));
    assert_int_not_equal(whorl_read_raster(path, 0, &(whorl_raster){0}, NULL), WHORL_OK);
    assert_int_not_equal(whorl_read_kernel(path, &(whorl_kernel){0}, NULL), WHORL_OK);
    assert_int_not_equal(whorl_lbp_table_read(path, &(whorl_lbp_table){0}, NULL), WHORL_OK);
}

static void a_bad_file_leaves_no_handle(void **state)
{
    const test_path junk = path_join(*state, "junk");
    write_text_file(junk.text, JUNK);
    refuses_every_file_at(junk.text);
    refuses_every_file_at(NOWHERE);
    assert_no_bytes(whorl_load_file(NOWHERE, &bytes, NULL));
    assert_no_bytes(whorl_load_text(NOWHERE, &bytes, NULL));
    assert_refused(whorl_video, whorl_video_open(NOWHERE, NULL, &handle, NULL));

    const size_t size = sizeof JUNK - 1;
    assert_refused(whorl_input, whorl_read_bytes(JUNK, size, NULL, &handle, NULL));
    assert_refused(whorl_template, whorl_template_decode(JUNK, size, &handle, NULL));
    assert_refused(whorl_video, whorl_video_open_bytes(JUNK, size, NULL, &handle, NULL));
    assert_refused(whorl_manifest, whorl_manifest_parse(JUNK, size, "junk", &handle, NULL));
    assert_refused(whorl_liveness_model, whorl_liveness_model_parse(JUNK, size, &handle, NULL));
    assert_no_bytes(whorl_ingest_task(&(whorl_bytes){(uint8_t *)JUNK, size}, NULL, &bytes, NULL));
}

static void a_bad_argument_leaves_no_handle(void **state)
{
    (void)state;
    whorl_image *dot;
    assert_ok(whorl_image_create(&(uint8_t){0}, 1, 1, 1, WHORL_PPI, &dot, NULL));
    const whorl_print pictured = {.image = dot};
    whorl_template *features = scattered_template(1);
    const whorl_steering spinning = {.pose = {.limit_rotation = true, .rotation = -1}};

    assert_refused(whorl_image, whorl_image_create(NULL, 1, 1, 1, WHORL_PPI, &handle, NULL));
    assert_refused(whorl_image, whorl_image_fit(dot, 0, &handle, NULL));
    assert_refused(whorl_image, whorl_enhance(dot, NULL, &handle, NULL, NULL));
    assert_refused(whorl_template, whorl_extract(dot, NULL, &handle, NULL));
    assert_refused(whorl_template, whorl_extract_print(&pictured, NULL, &handle, NULL));
    assert_refused(whorl_template, whorl_template_import(&pictured, &handle, NULL));
    assert_refused(whorl_template, whorl_synth_template(1, 1, 0, &handle, NULL));
    assert_refused(whorl_template, whorl_synth_markup(1, 1, 10, 20, &handle, NULL));
    assert_refused(whorl_probe, whorl_probe_create(features, &spinning.pose, &handle, NULL));
    assert_refused(whorl_filter, whorl_filter_create(&(whorl_kernel){0}, NULL, &handle, NULL));
    assert_refused(whorl_lbptop, whorl_lbptop_create(1, 1, NULL, &handle, NULL));
    assert_refused(whorl_det, whorl_det_create(&(whorl_trial){0}, 1, &handle, NULL));
    assert_refused(whorl_det, whorl_open_set_create(&(whorl_judged_search){0}, 1, &handle, NULL));
    assert_refused(whorl_liveness_model,
                   whorl_liveness_train(NULL, 0, WHORL_RECIPE_AUTO, &handle, NULL));
    assert_no_bytes(whorl_image_to_bytes(dot, "iso", &bytes, NULL));
    assert_no_bytes(whorl_template_to_bytes(features, "png", &bytes, NULL));
    assert_no_bytes(whorl_views_to_bytes(&pictured, 1, "iso", &bytes, NULL));
    assert_no_bytes(whorl_print_to_bytes(&pictured, features, "png", &bytes, NULL));

    whorl_query query;
    assert_int_equal(whorl_query_create(features, &spinning, &query, NULL), WHORL_ERR_ARGUMENT);
    assert_null(query.probe);
    assert_int_equal(whorl_ingest_estimate(NOWHERE, NULL, NULL, NULL, &(whorl_estimate){0}, NULL),
                     WHORL_ERR_ARGUMENT);
    whorl_template_free(features);
    whorl_image_free(dot);
}

static void what_a_gallery_lacks_leaves_no_handle(void **state)
{
    whorl_gallery *gallery = scratch_gallery(*state);
    whorl_source_place place;
    assert_refused(whorl_template, whorl_gallery_template(gallery, 1, &handle, NULL));
    assert_refused(whorl_image, whorl_gallery_image(gallery, 1, &handle, NULL));
    assert_refused(whorl_input, whorl_gallery_source(gallery, 1, &handle, &place, NULL));
    assert_refused(whorl_markup, whorl_latent_markup(gallery, 1, 0, &handle, NULL));
    assert_refused(whorl_audit, whorl_audit_open(gallery, NULL, WHORL_AUDIT_READ, &handle, NULL));
    assert_refused(
        whorl_duplicates,
        whorl_duplicates_find(gallery, NULL, 0, &(whorl_run_options){.fpir = 2}, &handle, NULL));
    assert_no_bytes(whorl_latent_file(gallery, 1, &bytes, NULL));
    assert_no_bytes(whorl_report_case(gallery, &(whorl_case_report){0}, &bytes, NULL));

    const whorl_record featureless = {
        .id = "a", .prints = &(whorl_record_print){0}, .print_count = 1};
    assert_int_equal(whorl_gallery_add(gallery, &featureless, 1, NULL, NULL, NULL),
                     WHORL_ERR_ARGUMENT);
    whorl_gallery_close(gallery);
}

static void images_need_no_options(void **state)
{
    whorl_image *image = pictured_finger(), *enhanced;
    assert_ok(whorl_enhance(image, NULL, &enhanced, NULL, NULL));
    const test_path picture = path_join(*state, "finger.png");
    assert_ok(whorl_write_image(image, picture.text, NULL, NULL));

    whorl_input *input;
    assert_ok(whorl_read_options_check(NULL, NULL));
    assert_ok(whorl_read_file(picture.text, NULL, &input, NULL));
    assert_null(whorl_input_print(input, 1));
    assert_null(whorl_input_note(input, 0));

    whorl_file_list *files;
    const test_path folder = path_join(*state, "gallery");
    assert_ok(whorl_list_files(&(const char *){picture.text}, 1, &files, NULL));
    assert_null(whorl_file_list_at(files, 1));
    assert_ok(whorl_ingest(folder.text, files, NULL, NULL));
    whorl_estimate estimate;
    assert_ok(whorl_ingest_estimate(folder.text, files, NULL, NULL, &estimate, NULL));
    assert_int_equal(estimate.already_there, 1);

    whorl_filter *filter;
    whorl_lbptop *lbptop;
    assert_ok(whorl_filter_create(&(whorl_kernel){1, 1, {1}}, NULL, &filter, NULL));
    assert_ok(whorl_lbptop_check(NULL, NULL));
    assert_ok(whorl_lbptop_create(3, 3, NULL, &lbptop, NULL));

    whorl_lbptop_free(lbptop);
    whorl_filter_free(filter);
    whorl_file_list_free(files);
    whorl_input_free(input);
    whorl_image_free(enhanced);
    whorl_image_free(image);
}

static void assert_only_candidate(whorl_candidates *list, const char *id)
{
    assert_string_equal(whorl_candidates_at(list, 0)->id, id);
    assert_null(whorl_candidates_at(list, 1));
    whorl_candidates_free(list);
}

static void searches_need_no_options(void **state)
{
    whorl_gallery *gallery = scratch_gallery(*state);
    add_crowd(gallery, 7, 1);
    whorl_template *features = scattered_template(7);
    whorl_query query;
    whorl_index *index;
    whorl_searcher *searcher;
    whorl_resident *resident;
    assert_ok(whorl_query_create(features, NULL, &query, NULL));
    assert_ok(whorl_gallery_index(gallery, 0, NULL, &index, NULL));
    assert_ok(whorl_searcher_create(index, NULL, &searcher, NULL));
    assert_ok(whorl_resident_open(path_join(*state, "gallery").text, NULL, &resident, NULL));

    whorl_candidates *lists[3];
    whorl_fused_list *people;
    assert_ok(whorl_search(searcher, query.probe, NULL, &lists[0], NULL));
    assert_ok(whorl_search_batch(searcher, &query, 1, NULL, &lists[1], NULL));
    assert_ok(whorl_resident_search(resident, &query, NULL, &lists[2], NULL, NULL));
    assert_ok(whorl_search_together(searcher, &query, 1, NULL, &people, NULL));
    whorl_resident_close(resident);
    whorl_searcher_free(searcher);
    whorl_index_free(index);

    whorl_audit *log;
    whorl_audit_summary summary;
    const whorl_audit_probe probe = {.file = &(whorl_sha256){""}, .features = features};
    assert_ok(whorl_audit_open(gallery, NULL, WHORL_AUDIT_APPEND, &log, NULL));
    assert_ok(whorl_audit_searches(log, &probe, 1, NULL, lists, NULL));
    assert_ok(whorl_audit_together(log, &probe, 1, NULL, people, NULL));
    assert_ok(whorl_audit_read(log, NULL, &summary, NULL));
    assert_int_equal(summary.entries, 3);

    for (size_t i = 0; i < 3; i++)
        assert_only_candidate(lists[i], "p00007");
    assert_null(whorl_fused_list_at(people, 1));
    whorl_fused_list_free(people);
    whorl_audit_close(log);
    whorl_query_free(&query);
    whorl_template_free(features);
    whorl_gallery_close(gallery);
}

static void upkeep_needs_no_options(void **state)
{
    whorl_gallery *gallery = scratch_gallery(*state);
    add_crowd(gallery, 0, 2);
    whorl_upkeep_totals totals;
    assert_ok(whorl_gallery_reextract(gallery, NULL, NULL, &totals, NULL));
    assert_ok(whorl_gallery_backup(gallery, path_join(*state, "copy").text, NULL, &totals, NULL));
    assert_ok(whorl_gallery_export(gallery, path_join(*state, "all").text, NULL, &totals, NULL));
    assert_ok(whorl_gallery_check(gallery, NULL, &totals, NULL));
    assert_int_equal(totals.prints, 2);
    assert_int_equal(totals.faults, 0);

    whorl_duplicates *found;
    assert_ok(whorl_latents_search(gallery, NULL, &(whorl_latent_run){0}, NULL));
    assert_ok(whorl_duplicates_find(gallery, &(const char *){"p00000"}, 1, NULL, &found, NULL));
    assert_null(whorl_duplicates_at(found, 0));
    whorl_duplicates_free(found);
    whorl_gallery_close(gallery);
}

/* Its template would state a resolution that decoding takes for damage. */
static void an_image_enlarged_past_the_finest_resolution_is_refused(void **state)
{
    (void)state;
    whorl_image *image = pictured_finger(), *claimed, *enlarged;
    const int width = whorl_image_width(image), height = whorl_image_height(image);
    assert_ok(whorl_image_create(whorl_image_pixels(image), width, height, (size_t)width,
                                 WHORL_MAX_PPI, &claimed, NULL));
    assert_ok(whorl_image_fit(claimed, 2 * height, &enlarged, NULL));
    whorl_template *features;
    assert_int_equal(whorl_extract(enlarged, NULL, &features, NULL), WHORL_ERR_ARGUMENT);
    whorl_image_free(enlarged);
    whorl_image_free(claimed);
    whorl_image_free(image);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(everything_frees_null),
        scratch_test(a_bad_file_leaves_no_handle),
        cmocka_unit_test(a_bad_argument_leaves_no_handle),
        scratch_test(what_a_gallery_lacks_leaves_no_handle),
        scratch_test(images_need_no_options),
        scratch_test(searches_need_no_options),
        scratch_test(upkeep_needs_no_options),
        cmocka_unit_test(an_image_enlarged_past_the_finest_resolution_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
