#include "server/routes/upload.h"

#include "common/json.h"
#include "server/routes/markup_json.h"
#include "server/routes/routes.h"

whorl_status read_field_as(const field *file, whorl_read_options reading, whorl_input **input,
                           whorl_error *error)
{
    const whorl_bytes *content = &file->content;
    return blame(error, whorl_read_bytes(content->data, content->size, &reading, input, error),
                 file->file_name);
}

whorl_status read_field(const field *file, const arguments *args, whorl_input **input,
                        whorl_error *error)
{
    return read_field_as(file, read_options(args), input, error);
}

static whorl_status take_markup(upload *sent, request *call, whorl_error *error)
{
    const field *file = form_find(&call->given, "markup_file");
    if (file) {
        call->args.markup = file->file_name;
        call->args.markup_content = &file->content;
    }
    const char *text = form_document(&call->given, "markup");
    if (!text)
        return WHORL_OK;
    call->args.drawn_markup = &sent->drawn;
    return markup_from_json(text, &sent->drawn, error);
}

static whorl_status upload_open(upload *sent, request *call, whorl_error *error)
{
    TRY(request_file(call, "file", &sent->file, error));
    TRY(take_markup(sent, call, error));
    const whorl_bytes *content = &sent->file->content;
    TRY(whorl_sha256_of(content->data, content->size, &sent->sha256, error));
    sent->in.path = sent->file->file_name;
    const bool extracts = call->route->handle != post_convert;
    TRY(read_field_as(sent->file, (extracts ? probe_read_options : read_options)(&call->args),
                      &sent->in.input, error));
    sent->number = whorl_input_count(sent->in.input) > 1 ? (size_t)call->args.print : 1;
    const bool one_of_two = form_find(&call->given, "against") != NULL;
    return source_choose(&sent->in, one_of_two, &call->args, error);
}

whorl_status with_upload(upload_work *work, request *call, whorl_error *error)
{
    upload sent = {0};
    whorl_status status = upload_open(&sent, call, error);
    if (status == WHORL_OK)
        status = work(call, &sent, error);
    call->args.drawn_markup = NULL;
    source_close(&sent.in);
    markup_free(&sent.drawn);
    return status;
}

whorl_status upload_extract(upload *sent, const request *call, whorl_error *error)
{
    /* An examiner who has deleted every minutia has not asked for the automatic ones. */
    if (sent->drawn.minutiae && sent->drawn.minutia_count == 0 && !call->args.markup)
        return fail(error, WHORL_ERR_POOR, "%s: its markup has no minutiae; null would find them",
                    sent->in.path);
    const whorl_extract_options options = extract_options(&call->args);
    return source_extract(&sent->in, &options, error);
}

json_t *source_notes(const source *in)
{
    json_t *notes = in->input ? notes_of(in->input) : json_array();
    if (in->examined.markup)
        notes = append_notes(notes, in->examined.markup);
    return with_resolution_note(notes, &in->examined.resolution);
}
