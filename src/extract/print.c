#include "whorl/extract.h"

whorl_status whorl_extract_print(const whorl_print *print, const whorl_extract_options *options,
                                 whorl_template **result, whorl_error *error)
{
    if (print->image && !(print->minutiae && print->minutia_count))
        return whorl_extract(print->image, options, result, error);
    return whorl_template_import(print, result, error);
}
