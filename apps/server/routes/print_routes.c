/* The routes that work on a file alone: inspect, convert, enhance and extract. */
#include "cli/commands/files/enhancing.h"
#include "common/evidence.h"
#include "common/json.h"
#include "common/text.h"
#include "server/routes/markup_json.h"
#include "server/routes/routes.h"
#include "server/routes/upload.h"

#define ANY_BYTES "application/octet-stream"

static whorl_status describe_print(whorl_input *input, size_t number, const arguments *args,
                                   json_t *prints, whorl_error *error)
{
    exhibit examined;
    const whorl_status status = exhibit_open(&examined, input, number, args, error);
    whorl_probe_input_free(&examined);
    TRY(status);
    const whorl_print *print = &examined.print;
    const bool doubted = examined.resolution.spacing == WHORL_SPACING_CONTRADICTS;
    whorl_sha256 pixels;
    if (print->image)
        TRY(whorl_image_sha256(print->image, &pixels, error));
    json_t *facts =
        json_pack("{si si so so sb so si sb sb so}", "width", print->width, "height", print->height,
                  "ppi", measure_to_json(print->ppi_x), "ppi_y", measure_to_json(print->ppi_y),
                  "ppi_assumed", print->ppi_assumed, "suggested_ppi",
                  doubted ? measure_to_json(examined.resolution.ppi) : json_null(), "position",
                  print->position, "latent", print->latent, "has_image", print->image != NULL,
                  "markup", markup_to_json(print));
    facts = merge_or_free(
        facts, json_pack("{ss? sb so}", "image_sha256", print->image ? pixels.hex : NULL,
                         "ppi_measured", print->ppi_origin == WHORL_PPI_MEASURED, "notes",
                         with_resolution_note(json_array(), &examined.resolution)));
    return json_array_append_new(prints, facts) == 0 ? WHORL_OK : fail_memory(error);
}

static whorl_status describe_file(request *call, const field *file, whorl_input *input,
                                  json_t *prints, whorl_error *error)
{
    whorl_sha256 sha256;
    TRY(whorl_sha256_of(file->content.data, file->content.size, &sha256, error));
    for (size_t i = 0; i < whorl_input_count(input); i++)
        TRY(describe_print(input, i, &call->args, prints, error));
    return reply_json(&call->answer,
                      json_pack("{so ss ss so sO}", "name", text_to_json(file->file_name), "sha256",
                                sha256.hex, "format", whorl_input_format(input), "notes",
                                notes_of(input), "prints", prints),
                      error);
}

whorl_status post_inspect(request *call, whorl_error *error)
{
    const field *file;
    whorl_input *input;
    TRY(request_file(call, "file", &file, error));
    TRY(read_field(file, &call->args, &input, error));
    json_t *prints = json_array();
    const whorl_status status = describe_file(call, file, input, prints, error);
    json_decref(prints);
    whorl_input_free(input);
    return status;
}

static whorl_status convert(request *call, upload *sent, whorl_error *error)
{
    const char *format = call->args.to;
    const whorl_print *print = &sent->in.examined.whole;
    const whorl_write_options options = write_options(&call->args);
    const bool to_image = whorl_is_image_format(format);
    if (to_image)
        TRY(source_check_image(&sent->in, error));
    whorl_bytes bytes;
    TRY(to_image ? whorl_image_to_bytes(print->image, format, &bytes, error)
                 : whorl_prints_to_bytes(print, 1, NULL, format, &options, &bytes, error));
    reply_bytes(&call->answer, strcmp(format, "png") == 0 ? "image/png" : ANY_BYTES, bytes);
    return WHORL_OK;
}

whorl_status post_convert(request *call, whorl_error *error)
{
    const char *format;
    TRY(request_text(call, "to", &format, error));
    if (!whorl_is_image_format(format) && !whorl_is_template_format(format))
        return fail_usage(error, "to takes " IMAGE_FORMATS ", or " TEMPLATE_FORMATS ", not '%.64s'",
                          format);
    return with_upload(convert, call, error);
}

static whorl_status enhance(request *call, upload *sent, whorl_error *error)
{
    enhancement job = {.threads = call->args.threads};
    whorl_image *enhanced;
    TRY(enhance_in_memory(&sent->in, &call->args, &job, &enhanced, error));
    const whorl_status status = reply_png(&call->answer, enhanced, error);
    whorl_image_free(enhanced);
    return status;
}

whorl_status post_enhance(request *call, whorl_error *error)
{
    return with_upload(enhance, call, error);
}

static whorl_status extract(request *call, upload *sent, whorl_error *error)
{
    TRY(upload_extract(sent, call, error));
    const whorl_template *features = sent->in.features;
    if (call->args.to) {
        whorl_bytes bytes;
        const whorl_write_options options = write_options(&call->args);
        TRY(whorl_prints_to_bytes(sent->in.print, 1, features, call->args.to, &options, &bytes,
                                  error));
        reply_bytes(&call->answer, ANY_BYTES, bytes);
        return WHORL_OK;
    }
    const whorl_template_info about = whorl_template_describe(features);
    return reply_json(&call->answer,
                      json_pack("{si si so so si so so}", "width", about.width, "height",
                                about.height, "ppi", measure_to_json(about.ppi_x), "ppi_y",
                                measure_to_json(about.ppi_y), "quality", about.quality, "minutiae",
                                template_minutiae_to_json(features), "notes",
                                source_notes(&sent->in)),
                      error);
}

whorl_status post_extract(request *call, whorl_error *error)
{
    if (call->args.to && !whorl_is_template_format(call->args.to))
        return fail_usage(error, "to takes " TEMPLATE_FORMATS ", not '%.64s'", call->args.to);
    return with_upload(extract, call, error);
}
