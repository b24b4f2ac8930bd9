/* The routes that work on a file alone: inspect, convert, enhance and extract. */
#include "common/json.h"
#include "common/text.h"
#include "server/routes/markup_json.h"
#include "server/routes/routes.h"
#include "server/routes/upload.h"

#define ANY_BYTES "application/octet-stream"

static whorl_status describe_print(const whorl_probe_input *probe, json_t *prints,
                                   whorl_error *error)
{
    const whorl_print *print = &probe->print;
    const bool doubted = probe->resolution.spacing == WHORL_SPACING_CONTRADICTS;
    const whorl_note note = whorl_resolution_note(&probe->resolution);
    whorl_sha256 pixels;
    if (print->image)
        TRY(whorl_image_sha256(print->image, &pixels, error));
    json_t *facts =
        json_pack("{si si so so sb so si sb sb so}", "width", print->width, "height", print->height,
                  "ppi", measure_to_json(print->ppi_x), "ppi_y", measure_to_json(print->ppi_y),
                  "ppi_assumed", print->ppi_assumed, "suggested_ppi",
                  doubted ? measure_to_json(probe->resolution.ppi) : json_null(), "position",
                  print->position, "latent", print->latent, "has_image", print->image != NULL,
                  "markup", markup_to_json(print));
    facts = merge_or_free(facts,
                          json_pack("{ss? sb so}", "image_sha256", print->image ? pixels.hex : NULL,
                                    "ppi_measured", print->ppi_origin == WHORL_PPI_MEASURED,
                                    "notes", json_pack("[s*]", note.text[0] ? note.text : NULL)));
    return json_array_append_new(prints, facts) == 0 ? WHORL_OK : fail_memory(error);
}

static whorl_status describe_file(request *call, const whorl_probe_file *file,
                                  const whorl_overrides *overrides, json_t *prints,
                                  whorl_error *error)
{
    for (size_t number = 1; number <= whorl_input_count(file->input); number++) {
        whorl_probe_input probe;
        whorl_status status = whorl_probe_input_open(file, number, overrides, &probe, error);
        if (status == WHORL_OK)
            status = describe_print(&probe, prints, error);
        whorl_probe_input_free(&probe);
        TRY(status);
    }
    return reply_json(&call->answer,
                      json_pack("{so ss ss so sO}", "name", text_to_json(file->name), "sha256",
                                file->sha256.hex, "format", whorl_input_format(file->input),
                                "notes", notes_of(file->input), "prints", prints),
                      error);
}

whorl_status post_inspect(request *call, whorl_error *error)
{
    whorl_named_bytes sent;
    TRY(upload_file(call, &sent, error));
    whorl_overrides overrides = probe_overrides(&call->args);
    overrides.any_size = true;
    whorl_probe_file file;
    TRY(whorl_probe_file_decode(sent, &overrides, &file, error));
    json_t *prints = json_array();
    const whorl_status status = describe_file(call, &file, &overrides, prints, error);
    json_decref(prints);
    whorl_input_free(file.input);
    return status;
}

static whorl_status convert(request *call, whorl_probe_input *probe, whorl_error *error)
{
    const char *format = call->args.to;
    const whorl_print *print = &probe->whole;
    const whorl_write_options options = write_options(&call->args);
    const bool to_image = whorl_is_image_format(format);
    if (to_image)
        TRY(check_has_image(probe, error));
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

static whorl_status enhance(request *call, whorl_probe_input *probe, whorl_error *error)
{
    TRY(check_has_image(probe, error));
    whorl_enhance_options options = enhance_options(&call->args);
    options.progress = request_progress(call, "enhancing");
    whorl_image *enhanced;
    TRY(prefix_error(error, whorl_enhance(probe->print.image, &options, &enhanced, NULL, error),
                     probe->file.name));
    const whorl_status status = reply_png(&call->answer, enhanced, error);
    whorl_image_free(enhanced);
    return status;
}

whorl_status post_enhance(request *call, whorl_error *error)
{
    return with_upload(enhance, call, error);
}

static whorl_status extract(request *call, whorl_probe_input *probe, whorl_error *error)
{
    TRY(upload_extract(probe, call, error));
    const whorl_template *features = probe->features;
    if (call->args.to) {
        whorl_bytes bytes;
        const whorl_write_options options = write_options(&call->args);
        TRY(whorl_prints_to_bytes(&probe->print, 1, features, call->args.to, &options, &bytes,
                                  error));
        reply_bytes(&call->answer, ANY_BYTES, bytes);
        return WHORL_OK;
    }
    const whorl_template_info about = whorl_template_describe(features);
    return reply_json(&call->answer,
                      json_pack("{si si so so si so so so}", "width", about.width, "height",
                                about.height, "ppi", measure_to_json(about.ppi_x), "ppi_y",
                                measure_to_json(about.ppi_y), "quality", probe->quality, "marks",
                                found_marks_to_json(&probe->marks), "minutiae",
                                template_minutiae_to_json(features), "notes", probe_notes(probe)),
                      error);
}

whorl_status post_extract(request *call, whorl_error *error)
{
    if (call->args.to && !whorl_is_template_format(call->args.to))
        return fail_usage(error, "to takes " TEMPLATE_FORMATS ", not '%.64s'", call->args.to);
    return with_upload(extract, call, error);
}
