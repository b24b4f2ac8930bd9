#include "support/galleries.h"

#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "os/file.h"

enum {
    MINUTIAE = 12,
    SIDE = 300
};

whorl_gallery *scratch_gallery(const char *folder)
{
    whorl_gallery *gallery;
    assert_ok(whorl_gallery_open(path_join(folder, "gallery").text, WHORL_GALLERY_CREATE, &gallery,
                                 NULL));
    return gallery;
}

whorl_template *scattered_template(uint64_t seed)
{
    wh_random random = wh_random_stream(seed, 0);
    whorl_minutia minutiae[MINUTIAE] = {0};
    for (size_t i = 0; i < MINUTIAE; i++) {
        minutiae[i].x = wh_random_below(&random, SIDE);
        minutiae[i].y = wh_random_below(&random, SIDE);
        minutiae[i].angle = wh_random_below(&random, 360);
    }
    const whorl_print print = {
        .minutiae = minutiae, .minutia_count = MINUTIAE, .ppi_x = WHORL_PPI, .ppi_y = WHORL_PPI};
    whorl_template *features;
    assert_ok(whorl_template_import(&print, &features, NULL));
    return features;
}

whorl_outcome add_scattered(whorl_gallery *gallery, whorl_record record, uint64_t seed,
                            whorl_if_taken if_taken)
{
    whorl_template *features = scattered_template(seed);
    const whorl_record_print print = {.features = features};
    record.prints = &print;
    record.print_count = 1;
    whorl_outcome outcome;
    assert_ok(whorl_gallery_add(gallery, &record, 1, &(whorl_add_options){.if_taken = if_taken},
                                &outcome, NULL));
    whorl_template_free(features);
    return outcome;
}

void add_crowd(whorl_gallery *gallery, size_t first, size_t count)
{
    struct {
        char id[32];
        whorl_record_print print;
    } *parts = calloc(count, sizeof *parts);
    whorl_record *records = calloc(count, sizeof *records);
    if (!parts || !records)
        abort();
    for (size_t i = 0; i < count; i++) {
        snprintf(parts[i].id, sizeof parts[i].id, "p%05zu", first + i);
        parts[i].print.features = scattered_template(first + i);
        records[i] = (whorl_record){.id = parts[i].id, .prints = &parts[i].print, .print_count = 1};
    }
    assert_ok(whorl_gallery_add(gallery, records, count, NULL, NULL, NULL));
    for (size_t i = 0; i < count; i++)
        whorl_template_free((whorl_template *)parts[i].print.features);
    free(records);
    free(parts);
}

whorl_gallery_info gallery_info(whorl_gallery *gallery)
{
    whorl_gallery_info info;
    assert_ok(whorl_gallery_describe(gallery, &info, NULL));
    return info;
}

void tamper_with_gallery(const char *folder, const char *sql)
{
    sqlite3 *database;
    assert_int_equal(sqlite3_open(path_join(folder, "gallery/gallery.sqlite").text, &database),
                     SQLITE_OK);
    assert_int_equal(sqlite3_exec(database, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(database);
}

void write_text_file(const char *path, const char *text)
{
    assert_ok(wh_file_write(path, &(wh_span){text, strlen(text)}, 1, WH_FILE_ORDINARY, NULL));
}
