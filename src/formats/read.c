/* Chooses a file's format and has its reader fill an input. */
#include <stdlib.h>

#include "formats/image/raw.h"
#include "formats/input_state.h"
#include "formats/resolution.h"
#include "formats/text/text.h"

static const size_t MAX_FILE_SIZE = (size_t)WHORL_MAX_FILE_MB << 20;

static whorl_status check_options(const whorl_read_options *options, const wh_format **named,
                                  whorl_error *error)
{
    *named = NULL;
    WH_TRY(whorl_encoding_check(options->encoding, error));
    if (options->ppi != 0 || options->ppi_y != 0)
        WH_TRY(wh_check_ppi(options->ppi, error));
    if (options->ppi_y != 0)
        WH_TRY(wh_check_ppi(options->ppi_y, error));
    return options->format ? wh_format_named(options->format, WH_READ, named, error) : WHORL_OK;
}

whorl_status whorl_read_options_check(const whorl_read_options *options, whorl_error *error)
{
    const wh_format *named;
    return options ? check_options(options, &named, error) : WHORL_OK;
}

static whorl_status read_as(const whorl_input *empty, wh_span file, whorl_input **input,
                            whorl_error *error)
{
    whorl_input *found = malloc(sizeof *found);
    if (!found)
        return wh_fail_memory(error);
    *found = *empty;
    const whorl_status status = found->format->read(file, found, error);
    if (status == WHORL_OK)
        *input = found;
    else
        whorl_input_free(found);
    return status;
}

whorl_status wh_read_into(whorl_input empty, wh_span file, whorl_input **input, whorl_error *error)
{
    *input = NULL;
    const wh_format *named;
    WH_TRY(check_options(&empty.options, &named, error));
    WH_TRY(wh_format_for(file, named, &empty.format, error));
    const whorl_status status = read_as(&empty, file, input, error);

    /* Raw pixels can begin like any other format, but then hardly read as one. */
    const bool fills_size = wh_raw_depth(&empty.options, file.size) != 0;
    if (status == WHORL_OK || !named || named->recognises || named == empty.format || !fills_size)
        return status;
    empty.format = named;
    if (error)
        *error = (whorl_error){0};
    return read_as(&empty, file, input, error);
}

whorl_status wh_read_with_gpu(wh_gpu_runner gpu, wh_span file, const whorl_read_options *options,
                              whorl_input **input, whorl_error *error)
{
    whorl_input empty = {.options = options ? *options : (whorl_read_options){0}, .gpu = gpu};
    const whorl_read_options *given = &empty.options;
    whorl_error refusal = {WHORL_OK, ""};
    if (given->extracted_whole)
        empty.limit =
            (wh_size_limit){&refusal, given->ppi, given->ppi_y != 0 ? given->ppi_y : given->ppi};
    const whorl_status status = wh_read_into(empty, file, input, error);
    if (refusal.status == WHORL_OK)
        return status;
    whorl_input_free(*input);
    *input = NULL;
    return wh_error_propagate(&refusal, error);
}

whorl_status whorl_read_bytes(const void *data, size_t size, const whorl_read_options *options,
                              whorl_input **input, whorl_error *error)
{
    return wh_read_with_gpu((wh_gpu_runner){0}, (wh_span){data, size}, options, input, error);
}

whorl_status wh_read_originals(wh_span file, const whorl_read_options *options, whorl_input **input,
                               whorl_error *error)
{
    const whorl_input empty = {.options = options ? *options : (whorl_read_options){0},
                               .keeps_originals = true};
    return wh_read_into(empty, file, input, error);
}

whorl_status wh_input_read_originals(whorl_input *input, wh_span file,
                                     const whorl_read_options *options, whorl_error *error)
{
    if (input->pixels == 0 || input->plain_greys == input->count)
        return WHORL_OK;
    /* A file that reads only as grey stays usable. */
    if (wh_read_originals(file, options, &input->originals, NULL) == WHORL_ERR_MEMORY)
        return wh_fail_memory(error);
    for (size_t i = 0; i < input->count; i++)
        if (wh_input_original(input, i))
            return WHORL_OK;
    wh_input_drop_originals(input);
    return WHORL_OK;
}

whorl_status whorl_load_file(const char *path, whorl_bytes *bytes, whorl_error *error)
{
    return wh_file_read(path, MAX_FILE_SIZE, bytes, error);
}

whorl_status whorl_read_file(const char *path, const whorl_read_options *options,
                             whorl_input **input, whorl_error *error)
{
    *input = NULL;
    whorl_bytes file;
    WH_TRY(whorl_load_file(path, &file, error));
    const whorl_status status = whorl_read_bytes(file.data, file.size, options, input, error);
    whorl_bytes_free(&file);
    return wh_error_prefix(error, status, path);
}
