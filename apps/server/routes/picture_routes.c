/* The routes that show an uploaded file or an enrolled print. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/chars.h"
#include "common/json.h"
#include "common/text.h"
#include "os/program/process.h"
#include "server/routes/pictures.h"
#include "server/routes/routes.h"
#include "server/routes/upload.h"

static whorl_status decode_upload(request *call, const picture_source *source, cached *loaded,
                                  whorl_error *error)
{
    const whorl_named_bytes *file = source->user;
    whorl_read_options reading = read_options(&call->args);
    reading.ppi = reading.ppi_y = 0;
    return prefix_error(error,
                        whorl_picture_decode(file->data, file->size, &reading, source->print,
                                             &loaded->picture, error),
                        file->name);
}

/* It borrows `file` and `key`. */
static picture_source source_of(const request *call, int64_t upload, whorl_named_bytes *file,
                                strbuf *key)
{
    const arguments *args = &call->args;
    strbuf_add(key, "", "upload %" PRId64 " %s %.0f %.0f", upload, args->from ? args->from : "",
               args->size.x, args->size.y);
    return (picture_source){.key = key->text,
                            .print = args->print ? (size_t)args->print : 1,
                            .load = decode_upload,
                            .user = file};
}

static whorl_status copy_file(void *user, cached *item, whorl_error *error)
{
    const whorl_named_bytes *file = user;
    item->file = (whorl_bytes){malloc(file->size), file->size};
    item->file_name = wh_string_copy(file->name);
    if (!item->file.data || !item->file_name)
        return fail_memory(error);
    memcpy(item->file.data, file->data, file->size);
    return WHORL_OK;
}

whorl_status post_upload(request *call, whorl_error *error)
{
    const field *sent;
    TRY(request_file(call, "file", &sent, error));
    whorl_named_bytes file = field_as_file(sent);
    whorl_sha256 digest;
    TRY(whorl_sha256_of(file.data, file.size, &digest, error));
    /* Random, so that a number from before a restart finds no other file. */
    uint64_t random;
    if (!wh_secret_bytes(&random, sizeof random))
        return fail(error, WHORL_ERR_IO, "the system gives no random numbers");
    const int64_t number = 1 + (int64_t)(random % MAX_STORED_NUMBER);

    strbuf key = {""};
    const picture_source source = source_of(call, number, &file, &key);
    json_t *facts;
    TRY(picture_facts(call, &source, &facts, error));
    facts = merge_or_free(facts, json_pack("{sI so ss}", "upload", (json_int_t)number, "name",
                                           text_to_json(file.name), "sha256", digest.hex));
    TRY(reply_json(&call->answer, facts, error));
    return cache_obtain(&call->host->cached, upload_key(call, number).text, copy_file, &file,
                        &call->upload, error);
}

whorl_status get_upload_picture(request *call, whorl_error *error)
{
    whorl_named_bytes file;
    TRY(upload_find(call, call->number, &file, error));
    strbuf key = {""};
    const picture_source source = source_of(call, call->number, &file, &key);
    return picture_answer(call, &source, error);
}

static whorl_status decode_print(request *call, const picture_source *source, cached *loaded,
                                 whorl_error *error)
{
    return whorl_gallery_picture(source->user, call->number, &loaded->picture, &loaded->finger,
                                 error);
}

/* Its template shows that a print is still there, and tells it from one that a restored gallery has
 * given the same number. */
static whorl_status key_of_print(whorl_gallery *gallery, int64_t print, whorl_sha256 *key,
                                 whorl_error *error)
{
    whorl_template *features;
    whorl_bytes stored;
    TRY(whorl_gallery_template(gallery, print, &features, error));
    whorl_status status = whorl_template_encode(features, &stored, error);
    whorl_template_free(features);
    TRY(status);
    status = whorl_sha256_of(stored.data, stored.size, key, error);
    whorl_bytes_free(&stored);
    return status;
}

whorl_status get_print_picture(request *call, whorl_error *error)
{
    whorl_gallery *gallery;
    whorl_sha256 key;
    TRY(request_gallery(call, WHORL_GALLERY_READ, &gallery, error));
    TRY(key_of_print(gallery, call->number, &key, error));
    const picture_source source = {
        .key = key.hex, .print = (size_t)call->number, .load = decode_print, .user = gallery};
    return picture_answer(call, &source, error);
}
