#include "ingest/entry.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/chars.h"
#include "gallery/validate.h"
#include "ingest/cell_values.h"
#include "os/file.h"
#include "os/folder.h"

size_t wh_entries_count(const wh_entries *entries)
{
    if (entries->held)
        return entries->held_count;
    return entries->manifest ? entries->manifest->count : whorl_file_list_count(entries->files);
}

static const char *beside(const char *manifest, const char *path, wh_arena *arena)
{
    const int folder = wh_root_length(path) ? 0 : (int)(wh_file_name(manifest) - manifest);
    return wh_arena_print(arena, "%.*s%s", folder, manifest, path);
}

static const char *with_slashes(const char *path, wh_arena *arena)
{
    char *copy = wh_arena_print(arena, "%s", path);
    for (char *at = strchr(copy, '\\'); at; at = strchr(at, '\\'))
        *at = '/';
    return copy;
}

/* A list of skipped files has absolute paths, in which \xNN is a byte that was not UTF-8. */
static const char *unescaped(const char *path, wh_arena *arena)
{
    char *copy = wh_arena_print(arena, "%s", path), *out = copy;
    for (const char *in = copy; *in; out++) {
        const bool escape =
            strncmp(in, "\\x", 2) == 0 && strspn(in + 2, "89abcdef") && isxdigit((uint8_t)in[3]);
        *out = (char)(escape ? strtol((char[]){in[2], in[3], '\0'}, NULL, 16) : *in);
        in += escape ? strlen("\\xNN") : 1;
    }
    *out = '\0';
    return copy;
}

/* macOS writes accents apart from their letters, and other systems join them. */
static const char *in_other_normal_form(const char *path, wh_arena *arena)
{
    char *other = (char *)utf8proc_NFC((const uint8_t *)path);
    if (other && strcmp(other, path) == 0) {
        free(other);
        other = (char *)utf8proc_NFD((const uint8_t *)path);
    }
    const char *copy = other ? wh_arena_print(arena, "%s", other) : path;
    free(other);
    return copy;
}

static const char *find_file(const char *manifest, const char *cell, wh_arena *arena)
{
    const char *written = *cell == '/' ? unescaped(cell, arena) : with_slashes(cell, arena);
    const char *path = beside(manifest, written, arena);
    if (wh_path_exists(path))
        return path;
    const char *other = beside(manifest, in_other_normal_form(written, arena), arena);
    return wh_path_exists(other) ? other : path;
}

static whorl_status check_path(const char *cell, const char *found, whorl_error *error)
{
    if (!*cell)
        return wh_fail(error, WHORL_ERR_FORMAT, "the path is empty");
    const bool on_drive =
        isalpha((unsigned char)cell[0]) && cell[1] == ':' && (cell[2] == '\\' || cell[2] == '/');
    if ((on_drive || strncmp(cell, "\\\\", 2) == 0) && !wh_path_exists(found))
        return wh_fail(error, WHORL_ERR_NOT_FOUND,
                       "'%s' is on a Windows drive; give the path from the manifest's folder",
                       cell);
    return WHORL_OK;
}

static const char *without_extension(const char *path, wh_arena *arena)
{
    return wh_arena_print(arena, "%.*s", (int)wh_stem_length(path), path);
}

/* Where a manifest has ids, a row without one is an oversight, not a wish for the file's name. */
static whorl_status choose_id(const whorl_manifest *manifest, const wh_cells *cells,
                              wh_entry *entry, whorl_error *error)
{
    whorl_ingest_options *options = &entry->options;
    const char *from = cells->text[WH_COLUMN_ID_FROM];
    if (*entry->id) {
        options->id_field = NULL;
        return wh_check_not_rounded(entry->id, error);
    }
    if (wh_is_field_tag(from)) {
        options->id_field = from;
    } else if (wh_same_caseless(from, "name")) {
        options->id_field = NULL;
        entry->id = without_extension(wh_file_name(entry->path), &entry->arena);
    } else if (*from) {
        return wh_fail(error, WHORL_ERR_FORMAT,
                       "id_from is 'name' or a field such as 2.018, not '%.60s'", from);
    } else if (options->id || options->id_field) {
        entry->id = options->id ? options->id : "";
    } else if (manifest->columns.has[WH_COLUMN_ID]) {
        return wh_fail(error, WHORL_ERR_FORMAT, "the id is empty");
    } else {
        const char *path = with_slashes(cells->text[WH_COLUMN_PATH], &entry->arena);
        const bool whole = options->id_from == WHORL_ID_FROM_PATH;
        entry->id = without_extension(whole ? path : wh_file_name(path), &entry->arena);
    }
    return WHORL_OK;
}

static whorl_status take_finger(const wh_cells *cells, wh_entry *entry, whorl_error *error)
{
    int *codes = wh_arena_take(&entry->arena, 2 * sizeof *codes);
    if (!codes)
        return wh_fail_memory(error);
    if (*cells->text[WH_COLUMN_POSITION]) {
        WH_TRY(wh_read_position(cells->text[WH_COLUMN_POSITION], &codes[0], error));
        entry->options.position = &codes[0];
    }
    if (*cells->text[WH_COLUMN_IMPRESSION]) {
        WH_TRY(wh_read_impression(cells->text[WH_COLUMN_IMPRESSION], &codes[1], error));
        entry->options.impression = &codes[1];
    }
    return WHORL_OK;
}

static whorl_status take_reading(const wh_cells *cells, whorl_ingest_options *options,
                                 whorl_error *error)
{
    whorl_read_options *read = &options->read;
    if (*cells->text[WH_COLUMN_RESOLUTION])
        WH_TRY(wh_read_resolution(cells->text[WH_COLUMN_RESOLUTION], options, error));
    if (*cells->text[WH_COLUMN_FORMAT]) {
        read->format = cells->text[WH_COLUMN_FORMAT];
        if (!wh_same_caseless(read->format, "raw"))
            read->width = read->height = 0;
    }
    if (*cells->text[WH_COLUMN_SIZE]) {
        WH_TRY(wh_read_size(cells->text[WH_COLUMN_SIZE], read, error));
        if (!*cells->text[WH_COLUMN_FORMAT])
            read->format = "raw";
    }
    return whorl_read_options_check(read, error);
}

/* The row's values follow the run's, and so override them. An empty cell says nothing. */
static whorl_status take_details(const wh_columns *columns, const wh_cells *cells, wh_entry *entry,
                                 whorl_error *error)
{
    whorl_ingest_options *options = &entry->options;
    size_t count = options->metadata_count;
    whorl_metadata *pairs =
        wh_arena_take(&entry->arena, (count + columns->key_count) * sizeof *pairs);
    if (!pairs)
        return wh_fail_memory(error);
    for (size_t i = 0; i < count; i++)
        pairs[i] = options->metadata[i];
    for (size_t i = 0; i < columns->key_count; i++)
        if (*cells->text[WH_COLUMNS + i])
            pairs[count++] = (whorl_metadata){columns->keys[i], cells->text[WH_COLUMNS + i]};
    options->metadata = pairs;
    options->metadata_count = count;
    if (*cells->text[WH_COLUMN_COLLECTION])
        options->collection = cells->text[WH_COLUMN_COLLECTION];
    if (*cells->text[WH_COLUMN_IF_TAKEN])
        WH_TRY(wh_read_if_taken(cells->text[WH_COLUMN_IF_TAKEN], &options->add.if_taken, error));
    if (*cells->text[WH_COLUMN_NO_IMAGES])
        WH_TRY(wh_read_no_images(cells->text[WH_COLUMN_NO_IMAGES], &options->add.no_images, error));
    const whorl_record details = {
        .collection = options->collection, .metadata = pairs, .metadata_count = count};
    return wh_check_details(&details, error);
}

static whorl_status read_row(const whorl_manifest *manifest, size_t row, wh_entry *entry,
                             whorl_error *error)
{
    wh_cells cells;
    const whorl_status shaped = wh_manifest_cells(manifest, row, &entry->arena, &cells, error);
    entry->line = manifest->rows[row].line;
    entry->id = cells.text[WH_COLUMN_ID];
    const char *path = cells.text[WH_COLUMN_PATH];
    entry->path = *path ? find_file(manifest->path, path, &entry->arena) : "";
    WH_TRY(shaped);
    WH_TRY(check_path(path, entry->path, error));
    WH_TRY(choose_id(manifest, &cells, entry, error));
    WH_TRY(take_finger(&cells, entry, error));
    WH_TRY(take_reading(&cells, &entry->options, error));
    WH_TRY(take_details(&manifest->columns, &cells, entry, error));
    return wh_arena_status(&entry->arena, error);
}

static whorl_file name_held(const whorl_named_bytes *held, wh_arena *arena)
{
    return (whorl_file){.path = held->name,
                        .name = without_extension(wh_file_name(held->name), arena),
                        .relative = without_extension(held->name, arena)};
}

whorl_status wh_entry_at(const wh_entries *entries, size_t number, wh_entry *entry,
                         whorl_error *error)
{
    const whorl_ingest_options *options = entries->options;
    *entry = (wh_entry){.options = *options};
    if (entries->manifest)
        return read_row(entries->manifest, number, entry, error);
    entry->held = entries->held ? &entries->held[number] : NULL;
    const whorl_file file = entry->held ? name_held(entry->held, &entry->arena)
                                        : *whorl_file_list_at(entries->files, number);
    entry->path = file.path;
    entry->in_folder = file.in_folder;
    if (options->id || options->id_field)
        entry->id = options->id ? options->id : "";
    else
        entry->id = options->id_from == WHORL_ID_FROM_PATH ? file.relative : file.name;
    return wh_arena_status(&entry->arena, error);
}

size_t wh_entry_size(const wh_entry *entry)
{
    return entry->held ? entry->held->size : wh_regular_size(entry->path);
}

whorl_status wh_entry_read(const wh_entry *entry, whorl_bytes *content, whorl_error *error)
{
    const whorl_named_bytes *held = entry->held;
    if (!held)
        return wh_file_read(entry->path, WH_MAX_SOURCE_SIZE, content, error);
    if (held->size > WH_MAX_SOURCE_SIZE)
        return wh_fail(error, WHORL_ERR_LIMIT, "%s: is past the limit of %zu MB", entry->path,
                       (size_t)WH_MAX_SOURCE_SIZE >> 20);
    *content = (whorl_bytes){malloc(held->size + 1), held->size};
    if (!content->data)
        return wh_fail_memory(error);
    if (held->size)
        memcpy(content->data, held->data, held->size);
    return WHORL_OK;
}

const char *wh_entry_given_id(const wh_entries *entries, size_t number, wh_arena *arena)
{
    if (!entries->manifest)
        return entries->options->id;
    wh_arena scratch = {0};
    wh_cells cells;
    wh_manifest_cells(entries->manifest, number, &scratch, &cells, NULL);
    const char *id = *cells.text[WH_COLUMN_ID_FROM] ? NULL : entries->options->id;
    if (*cells.text[WH_COLUMN_ID])
        id = wh_arena_print(arena, "%s", cells.text[WH_COLUMN_ID]);
    arena->failed |= scratch.failed;
    wh_arena_clear(&scratch);
    return id;
}

whorl_status whorl_manifest_check_row(const whorl_manifest *manifest, size_t row,
                                      whorl_error *error)
{
    if (row >= manifest->count)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "%s: there is no row %zu", manifest->path, row);
    const wh_entries entries = {.manifest = manifest, .options = &(whorl_ingest_options){0}};
    wh_entry entry;
    whorl_status status = wh_entry_at(&entries, row, &entry, error);
    if (status == WHORL_OK && !entry.options.id_field)
        status = wh_check_id(entry.id, error);
    wh_error_prefix(error, status,
                    wh_arena_print(&entry.arena, "%s: line %zu", manifest->path, entry.line));
    wh_arena_clear(&entry.arena);
    return status;
}
