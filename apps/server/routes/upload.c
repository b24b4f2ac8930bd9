#include "server/routes/upload.h"

#include "common/json.h"
#include "common/text.h"
#include "server/routes/markup_json.h"
#include "server/routes/routes.h"

enum {
    MAX_WAITING_PIXELS = 8 << 20,
    PROCESSED_BYTES_PER_PIXEL = 8, /* two grey images, and 16 bits of each colour */
};

strbuf upload_key(const request *call, int64_t number)
{
    strbuf key = {""};
    strbuf_add(&key, "", "file %lld %s", (long long)number, call->caller.name);
    return key;
}

whorl_status upload_find(request *call, int64_t number, whorl_named_bytes *file, whorl_error *error)
{
    if (!call->upload)
        call->upload = cache_find(&call->host->cached, upload_key(call, number).text);
    const cached *held = call->upload;
    if (!held)
        return fail(error, WHORL_ERR_NOT_FOUND,
                    "no upload %lld is held for you; send the file again", (long long)number);
    *file = (whorl_named_bytes){held->file_name, held->file.data, held->file.size};
    return WHORL_OK;
}

whorl_status upload_file(request *call, whorl_named_bytes *file, whorl_error *error)
{
    int64_t number = 0;
    TRY(request_number(call, "upload", MAX_STORED_NUMBER, &number, error));
    if (number && form_find(&call->given, "file"))
        return fail_usage(
            error, "give file or upload, not both; upload goes in the query or a multipart form");
    if (number)
        return upload_find(call, number, file, error);
    const field *sent;
    TRY(request_file(call, "file", &sent, error));
    *file = field_as_file(sent);
    return WHORL_OK;
}

static whorl_status open_probe(request *call, whorl_print *drawn, whorl_probe_input *probe,
                               whorl_error *error)
{
    whorl_named_bytes file;
    TRY(upload_file(call, &file, error));
    whorl_overrides overrides = probe_overrides(&call->args);
    overrides.progress = request_progress(call, call->args.adjust ? "adjusting" : "reading");
    overrides.any_size = call->route->handle == post_convert;
    overrides.unsplit = call->route->handle == post_enhance;
    overrides.one_of_two = form_find(&call->given, "against") != NULL;
    const field *markup = form_find(&call->given, "markup_file");
    if (markup) {
        overrides.markup_file = &markup->content;
        overrides.markup_name = markup->file_name;
    }
    const char *text = form_document(&call->given, "markup");
    if (text) {
        overrides.drawn = drawn;
        TRY(markup_from_json(text, drawn, error));
    }
    return whorl_probe_input_decode(file, &overrides, probe, error);
}

whorl_status with_upload(upload_work *work, request *call, whorl_error *error)
{
    whorl_print drawn = {0};
    whorl_probe_input probe = {0};
    whorl_status status = open_probe(call, &drawn, &probe, error);
    if (status == WHORL_OK)
        status = work(call, &probe, error);
    whorl_probe_input_free(&probe);
    markup_free(&drawn);
    return status;
}

whorl_status upload_extract(whorl_probe_input *probe, request *call, whorl_error *error)
{
    /* An examiner who has deleted every minutia has not asked for the automatic ones. */
    const whorl_print *drawn = probe->overrides.drawn;
    if (drawn && drawn->minutiae && drawn->minutia_count == 0 && !probe->markup)
        return fail(error, WHORL_ERR_POOR, "%s: its markup has no minutiae; null would find them",
                    probe->file.name);
    TRY(request_stage(call, "extracting", error));
    whorl_extract_options options = extract_options(&call->args);
    options.progress = request_progress(call, "extracting");
    return whorl_probe_input_extract(probe, &options, error);
}

static size_t count_pixels(const whorl_input *input)
{
    size_t pixels = 0;
    for (size_t i = 0; i < whorl_input_count(input); i++) {
        const whorl_print *print = whorl_input_print(input, i);
        pixels += print->image ? (size_t)print->width * (size_t)print->height : 0;
    }
    return pixels;
}

/* More may wait than there are workers, but with large images only while that leaves half of the
 * memory for uploads. */
void upload_release_worker(const whorl_probe_input *probe, request *call)
{
    const size_t pixels =
        count_pixels(probe->file.input) * (probe->mixed ? PROCESSED_BYTES_PER_PIXEL : 1);
    limits *held = &call->host->held;
    if (pixels <= MAX_WAITING_PIXELS ||
        (limits_used(held, RESOURCE_BODY_BYTES) + pixels <= held->most[RESOURCE_BODY_BYTES] / 2 &&
         limits_take(call->peer, RESOURCE_BODY_BYTES, call->given.body.size + pixels)))
        request_release_worker(call);
}

json_t *probe_notes(const whorl_probe_input *probe)
{
    json_t *notes = json_array();
    whorl_probe_note each;
    for (size_t i = 0; whorl_probe_input_note(probe, i, &each); i++)
        notes = append_or_free(notes, text_to_json(each.note.text));
    return notes;
}
