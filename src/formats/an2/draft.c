#include "formats/an2/draft.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_TEXT = 512
};

whorl_status wh_an2_drafts_open(wh_span file, size_t added, wh_an2_drafts *drafts,
                                whorl_error *error)
{
    *drafts = (wh_an2_drafts){0};
    wh_an2_records records = {0};
    whorl_status status = file.size ? wh_an2_split(file, &records, error) : WHORL_OK;
    drafts->items = calloc(records.count + added + 1, sizeof *drafts->items);
    if (status == WHORL_OK && !drafts->items)
        status = wh_fail_memory(error);
    for (; status == WHORL_OK && drafts->count < records.count; drafts->count++)
        drafts->items[drafts->count].record = records.items[drafts->count];
    drafts->from_file = drafts->count;
    drafts->relisted = records.count < records.listed;
    if (status == WHORL_OK && drafts->count == 0)
        wh_an2_add_record(drafts, WH_AN2_HEADER, WH_AN2_ABSENT);
    free(records.items);
    return status;
}

void wh_an2_drafts_close(wh_an2_drafts *drafts)
{
    for (size_t i = 0; i < drafts->count; i++)
        wh_writer_discard(&drafts->items[i].changed);
    free(drafts->items);
}

void wh_an2_replace_body(wh_an2_draft *draft, wh_writer *body)
{
    if (body->failed || draft->changed.failed) {
        wh_writer_discard(body);
        draft->changed.failed = true;
        return;
    }
    wh_writer_discard(&draft->changed);
    draft->changed = *body;
    draft->record.body = wh_reader_on(body->data, body->size);
}

void wh_an2_restart_record(wh_an2_draft *draft, int type, int idc)
{
    wh_writer body = {0};
    wh_write_text(&body, "%d.001:0", type);
    wh_an2_replace_body(draft, &body);
    draft->record.type = type;
    draft->record.idc = idc;
    if (type != WH_AN2_HEADER)
        wh_an2_set_text(draft, WH_AN2_IDC, "%02d", idc);
}

wh_an2_draft *wh_an2_add_record(wh_an2_drafts *drafts, int type, int idc)
{
    wh_an2_draft *added = &drafts->items[drafts->count++];
    wh_an2_restart_record(added, type, idc);
    return added;
}

/* Finds the field, or else the first that would follow it. */
static bool locate(wh_reader body, int number, wh_an2_tagged *place)
{
    *place = (wh_an2_tagged){.tag_at = body.size + 1};
    for (wh_an2_tagged field; wh_an2_next_field(&body, &field);) {
        if (field.number == number || (field.number > number && field.tag_at < place->tag_at))
            *place = field;
        if (field.number == number)
            return true;
    }
    return false;
}

void wh_an2_set(wh_an2_draft *draft, int number, wh_writer *value)
{
    const wh_reader old = draft->record.body;
    wh_an2_tagged place;
    const bool present = locate(old, number, &place);
    draft->changed.failed |= value->failed;
    if (!draft->changed.failed && (present || value->size)) {
        const size_t before = present && value->size ? place.value_at : place.tag_at - 1;
        const size_t after = present ? place.value_at + place.value.size : before;
        wh_writer body = {0};
        wh_write_bytes(&body, old.data, before);
        if (!present)
            wh_write_text(&body, "%c%d.%03d:", WH_END_OF_FIELD, draft->record.type, number);
        wh_write_bytes(&body, value->data, value->size);
        wh_write_bytes(&body, old.data + after, old.size - after);
        wh_an2_replace_body(draft, &body);
    }
    wh_writer_discard(value);
}

void wh_an2_set_text(wh_an2_draft *draft, int number, const char *format, ...)
{
    char text[MAX_TEXT];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    wh_writer value = {0};
    wh_write_text(&value, "%s", text);
    wh_an2_set(draft, number, &value);
}

/* The length counts its own digits. */
static void write_changed(const wh_an2_record *record, wh_writer *out)
{
    wh_an2_tagged first;
    locate(record->body, WH_AN2_LENGTH, &first);
    const size_t rest_at = first.value_at + first.value.size;
    const size_t others = record->body.size - first.value.size + 1;
    size_t length = others;
    while (length != others + (size_t)snprintf(NULL, 0, "%zu", length))
        length++;
    wh_write_bytes(out, record->body.data, first.value_at);
    wh_write_text(out, "%zu", length);
    wh_write_bytes(out, record->body.data + rest_at, record->body.size - rest_at);
}

static void write_record(const wh_an2_draft *draft, wh_writer *out)
{
    out->failed |= draft->changed.failed;
    if (draft->changed.size && !wh_an2_is_binary(draft->record.type))
        write_changed(&draft->record, out);
    else
        wh_write_bytes(out, draft->record.body.data, draft->record.body.size);
    if (!wh_an2_is_binary(draft->record.type))
        wh_write_be(out, WH_END_OF_RECORD, 1);
}

/* Fills `order` with the numbers of the records that are written, and counts them. */
static size_t arrange(const wh_an2_drafts *drafts, size_t *order)
{
    size_t count = 0;
    for (size_t i = 0; i < drafts->count; i++) {
        if (drafts->items[i].dropped)
            continue;
        const int type = drafts->items[i].record.type;
        size_t at = i < drafts->from_file ? count : 0;
        while (at < count && drafts->items[order[at]].record.type <= type)
            at++;
        memmove(order + at + 1, order + at, (count++ - at) * sizeof *order);
        order[at] = i;
    }
    return count;
}

static void list_contents(wh_an2_drafts *drafts, const size_t *order, size_t count)
{
    wh_writer list = {0};
    wh_write_text(&list, "1" WH_AN2_ITEM "%zu", count - 1);
    for (size_t i = 1; i < count; i++) {
        const wh_an2_record *record = &drafts->items[order[i]].record;
        wh_write_text(&list, WH_AN2_SUBFIELD "%d" WH_AN2_ITEM "%02d", record->type,
                      record->idc == WH_AN2_ABSENT ? 0 : record->idc);
    }
    wh_an2_set(drafts->items, WH_AN2_CONTENTS, &list);
}

whorl_status wh_an2_drafts_write(wh_an2_drafts *drafts, wh_writer *out, whorl_error *error)
{
    size_t *order = malloc(drafts->count * sizeof *order);
    if (!order)
        return wh_fail_memory(error);
    const size_t count = arrange(drafts, order);
    if (drafts->relisted || count != drafts->from_file || count != drafts->count)
        list_contents(drafts, order, count);
    for (size_t i = 0; i < count; i++)
        write_record(&drafts->items[order[i]], out);
    free(order);
    if (count > WH_AN2_MAX_RECORDS)
        return wh_fail(error, WHORL_ERR_LIMIT, "%zu records are more than the limit of %d", count,
                       WH_AN2_MAX_RECORDS);
    return out->failed ? wh_fail_memory(error) : WHORL_OK;
}
