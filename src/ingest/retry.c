#include "ingest/retry.h"

#include <string.h>

#include "formats/text/text.h"
#include "ingest/manifest_write.h"
#include "os/folder.h"

/* The metadata keys of the manifest, and then those that only the options have. */
typedef struct key_list {
    const char **keys;
    size_t count, of_manifest;
} key_list;

static key_list list_keys(const wh_entries *entries, wh_arena *arena)
{
    const whorl_ingest_options *options = entries->options;
    const size_t own = entries->manifest ? entries->manifest->columns.key_count : 0;
    const size_t most = own + options->metadata_count;
    key_list list = {.keys = (const char **)wh_arena_take(arena, most * sizeof(char *)),
                     .of_manifest = own};
    for (size_t i = 0; list.keys && i < most; i++) {
        const char *key =
            i < own ? entries->manifest->columns.keys[i] : options->metadata[i - own].key;
        size_t known = 0;
        while (known < list.count && strcmp(list.keys[known], key) != 0)
            known++;
        if (known == list.count)
            list.keys[list.count++] = key;
    }
    return list;
}

/* An id that a cell would not give back, such as one that is not UTF-8, is left to the name. */
static void fill_id(wh_cells *cells, wh_entry *entry)
{
    const whorl_ingest_options *options = &entry->options;
    const char *id = *entry->id || !options->id ? entry->id : options->id;
    const bool from_name = !options->id && options->id_from == WHORL_ID_FROM_NAME;
    if (!*id)
        wh_cells_fill(cells, WH_COLUMN_ID_FROM, options->id_field);
    else if (from_name && (!wh_is_utf8(id) || id[0] == ' ' || id[strlen(id) - 1] == ' '))
        wh_cells_fill(cells, WH_COLUMN_ID_FROM, "name");
    else
        wh_cells_fill(cells, WH_COLUMN_ID, id);
}

static const char *default_value(const whorl_ingest_options *options, const char *key)
{
    for (size_t i = options->metadata_count; i-- > 0;)
        if (strcmp(options->metadata[i].key, key) == 0)
            return options->metadata[i].value;
    return "";
}

static void write_row(wh_writer *out, const wh_entries *entries, size_t number, bool repeats_id,
                      const char *reason, const wh_id_group *group, const key_list *list)
{
    wh_entry entry;
    wh_entry_at(entries, number, &entry, NULL);
    wh_cells cells;
    wh_cells_clear(&cells);
    const bool misshapen =
        entries->manifest &&
        wh_manifest_cells(entries->manifest, number, &entry.arena, &cells, NULL) != WHORL_OK;
    char path[WH_ABSOLUTE_PATH_SIZE];
    cells.text[WH_COLUMN_PATH] = *entry.path ? wh_path_absolute(entry.path, path) : "";
    cells.text[WH_COLUMN_REASON] = reason;
    /* Alone, the row would conflict with its person's other files, or replace them. */
    if (group && group->stored)
        cells.text[WH_COLUMN_IF_TAKEN] = "add";
    else if (repeats_id)
        cells.text[WH_COLUMN_IF_TAKEN] = "refuse";
    if (entries->options->add.no_images)
        cells.text[WH_COLUMN_NO_IMAGES] = "yes";
    fill_id(&cells, &entry);
    wh_cells_fill_from(&cells, &entry.options, &entry.arena);

    for (wh_column column = 0; column < WH_COLUMNS; column++)
        wh_write_cell(out, column ? "," : "", cells.text[column]);
    for (size_t i = 0; i < list->count; i++) {
        const char *own = i < list->of_manifest ? cells.text[WH_COLUMNS + i] : "";
        const char *value = *own ? own : default_value(entries->options, list->keys[i]);
        const char *settled = wh_id_group_value(group, list->keys[i]);
        wh_write_cell(out, ",", settled ? settled : value);
    }
    /* Its cells may be in the wrong columns, so it stays refused until someone has looked. */
    if (misshapen)
        wh_write_cell(out, ",", entries->manifest->rows[number].text);
    wh_write_text(out, "\n");
    out->failed |= entry.arena.failed;
    wh_arena_clear(&entry.arena);
}

void wh_retry_note(wh_retry *retry, size_t entry, bool repeats_id, const char *reason)
{
    wh_write_bytes(&retry->skipped, &entry, sizeof entry);
    wh_write_be(&retry->skipped, repeats_id, 1);
    wh_write_bytes(&retry->skipped, reason, strlen(reason) + 1);
}

whorl_status wh_retry_write(const wh_retry *retry, const wh_entries *entries,
                            const wh_id_groups *groups, whorl_error *error)
{
    wh_arena arena = {0};
    wh_writer out = {.failed = retry->skipped.failed};
    const key_list list = list_keys(entries, &arena);
    /* The list is UTF-8, and must not be read in the encoding that a retry names again. */
    if (entries->options->read.encoding)
        wh_write_text(&out, "\uFEFF");
    wh_write_header(&out, WH_COLUMNS, list.keys, list.count, &arena);
    for (size_t at = 0; at < retry->skipped.size && !out.failed;) {
        size_t number;
        memcpy(&number, retry->skipped.data + at, sizeof number);
        at += sizeof number;
        const bool repeats_id = retry->skipped.data[at++];
        const char *reason = (const char *)retry->skipped.data + at;
        write_row(&out, entries, number, repeats_id, reason, wh_id_group_of(groups, number), &list);
        at += strlen(reason) + 1;
    }
    const whorl_status status =
        out.failed || arena.failed
            ? wh_fail_memory(error)
            : wh_file_write(entries->options->skipped, &(wh_span){out.data, out.size}, 1,
                            WH_FILE_ORDINARY, error);
    wh_writer_discard(&out);
    wh_arena_clear(&arena);
    return status;
}

whorl_status wh_retry_begin(const wh_entries *entries, whorl_error *error)
{
    const char *path = entries->options->skipped;
    if (wh_regular_size(path) > 0) {
        wh_mapping file;
        WH_TRY(wh_file_map(path, &file, error));
        char start[WH_PREVIEW_SIZE];
        wh_text_preview((wh_span){file.data, file.size}, start);
        wh_file_unmap(&file);
        if (!strstr(start, wh_column_name(WH_COLUMN_REASON)))
            return wh_fail(error, WHORL_ERR_ARGUMENT,
                           "%s: it exists and is no list of skipped files; choose another name",
                           path);
    }
    return wh_retry_write(&(wh_retry){0}, entries, NULL, error);
}
