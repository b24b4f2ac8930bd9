/* Whorl's own stored form of a template, the only one that keeps its maps. */
#include "formats/input.h"

static whorl_status read_wht(wh_span file, whorl_input *input, whorl_error *error)
{
    whorl_template *features;
    WH_TRY(whorl_template_decode(file.data, file.size, &features, error));
    whorl_print print;
    const whorl_status status = wh_print_of_template(features, &print, error);
    if (status == WHORL_OK)
        return wh_input_add(input, print, error);
    whorl_template_free(features);
    return status;
}

static whorl_status write_wht(const whorl_print *print, wh_writer *out, whorl_error *error)
{
    whorl_template *features;
    WH_TRY(whorl_template_import(print, &features, error));
    whorl_bytes bytes;
    const whorl_status status = whorl_template_encode(features, &bytes, error);
    wh_write_bytes(out, bytes.data, bytes.size);
    whorl_bytes_free(&bytes);
    whorl_template_free(features);
    return status;
}

static bool is_wht(wh_span file)
{
    return WH_STARTS_WITH(file, "WHTP");
}

const wh_format wh_format_wht = {
    .name = "wht",
    .recognises = is_wht,
    .read = read_wht,
    .write_minutiae = write_wht,
};
