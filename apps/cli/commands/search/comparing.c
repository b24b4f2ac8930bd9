#include "cli/commands/search/comparing.h"

#include "common/failure.h"

arguments for_second(const arguments *args)
{
    arguments plain = *args;
    plain.latent = plain.light_ridges = false;
    plain.roi.count = 0;
    plain.markup = NULL;
    plain.drawn_markup = NULL;
    plain.given[FLAG_ORIENTATION] = plain.given[FLAG_ROTATION] = plain.given[FLAG_MIRRORED] = false;
    return plain;
}

whorl_status compare_sources(const source *first, const source *second,
                             const whorl_steering *steering, whorl_match **match,
                             whorl_error *error)
{
    TRY(blame(error, whorl_print_check_reading(second->print, error), second->path));
    whorl_query query;
    TRY(whorl_query_create(first->features, steering, &query, error));
    const whorl_status status = whorl_compare_query(&query, second->features, match, error);
    whorl_query_free(&query);
    return status;
}

whorl_note comparison_note(const source *first, const source *second, const whorl_match *match,
                           const arguments *args)
{
    return match->fmr > args->fmr ? whorl_explain_no_match(first->features, second->features)
                                  : (whorl_note){""};
}
