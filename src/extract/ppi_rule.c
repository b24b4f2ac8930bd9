#include "extract/ppi_rule.h"

#include "base/error.h"
#include "extract/periods.h"

static bool gives_way(const whorl_resolution *found)
{
    const double period = found->period * WHORL_PPI / found->stated_ppi;
    if (found->origin == WHORL_PPI_GIVEN || found->origin == WHORL_PPI_MEASURED)
        return false;
    if (found->asked || wh_ppi_is_constant(found->origin, found->stated_ppi))
        return true;
    return !wh_period_within(
        found->origin == WHORL_PPI_STATED ? WH_ANY_FINGERS_PERIODS : WH_ADULT_PERIODS, period);
}

whorl_status wh_choose_ppi(const whorl_print *print, bool asked, const whorl_enhance_options *how,
                           whorl_resolution *resolution, whorl_error *error)
{
    WH_TRY(wh_check_resolution(print, how, resolution, error));
    resolution->asked = asked;
    if (resolution->spacing == WHORL_SPACING_CONTRADICTS && gives_way(resolution))
        resolution->used_ppi = resolution->ppi;
    if (resolution->spacing == WHORL_SPACING_UNCLEAR &&
        wh_ppi_is_constant(resolution->origin, resolution->stated_ppi))
        resolution->used_ppi = WHORL_PPI;
    return WHORL_OK;
}

static whorl_note finding(const whorl_resolution *found)
{
    if (found->spacing != WHORL_SPACING_CONTRADICTS)
        return wh_note("too few clear ridges to tell the resolution, and the %g stated is a "
                       "camera's or a screen's",
                       found->stated_ppi);
    const char *source = found->origin == WHORL_PPI_GIVEN ? "given" : "stated";
    return wh_note("ridges lie %.1f pixels apart, which suggests %g ppi, not the %g %s",
                   found->period, found->ppi, found->stated_ppi,
                   found->origin == WHORL_PPI_ASSUMED ? "assumed" : source);
}

static bool is_sure(const whorl_resolution *found)
{
    return found->spacing == WHORL_SPACING_CONTRADICTS && wh_ppi_is_common(found->used_ppi);
}

whorl_status wh_check_ppi_storable(const whorl_resolution *resolution, whorl_error *error)
{
    if (!wh_is_overruled(resolution) || is_sure(resolution))
        return WHORL_OK;
    return wh_fail(
        error, WHORL_ERR_POOR,
        "%s; that is too unsure to enrol on, so give the resolution, or 'auto' to accept %g ppi",
        finding(resolution).text, resolution->used_ppi);
}

whorl_note whorl_resolution_note(const whorl_resolution *resolution)
{
    const bool contradicted = resolution->spacing == WHORL_SPACING_CONTRADICTS;
    if (wh_is_overruled(resolution))
        return wh_note("%s; using %g ppi%s", finding(resolution).text, resolution->used_ppi,
                       is_sure(resolution) ? "" : " for want of the true resolution");
    if (resolution->origin == WHORL_PPI_MEASURED)
        return wh_note("its resolution, %g ppi, was judged by its ridges", resolution->used_ppi);
    if (contradicted)
        return wh_note("%s%s", finding(resolution).text,
                       resolution->origin == WHORL_PPI_GIVEN
                           ? ""
                           : "; keeping that, since some fingers have such fine ridges");
    if (resolution->asked && resolution->spacing == WHORL_SPACING_UNCLEAR)
        return wh_note("too few clear ridges to tell the resolution; keeping %g ppi",
                       resolution->used_ppi);
    if (resolution->asked && resolution->spacing == WHORL_SPACING_AGREES)
        return wh_note("ridges lie %.1f pixels apart; using %g ppi", resolution->period,
                       resolution->used_ppi);
    return resolution->origin == WHORL_PPI_ASSUMED
               ? wh_note("resolution not stated, assuming %d ppi", WHORL_PPI)
               : (whorl_note){""};
}

bool whorl_resolution_is_routine(const whorl_resolution *resolution)
{
    return resolution->asked ||
           (!wh_is_overruled(resolution) && resolution->origin != WHORL_PPI_MEASURED &&
            resolution->spacing != WHORL_SPACING_CONTRADICTS);
}
