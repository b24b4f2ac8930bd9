#include "whorl/extract.h"

#include <stdlib.h>

#include "embed/embed.h"
#include "enhance/front_end.h"
#include "extract/blank_areas.h"
#include "extract/features.h"
#include "extract/repetition.h"
#include "extract/residue.h"
#include "template/template.h"

enum {
    EXTRACTOR_VERSION = 7
};

int whorl_extractor_version(void)
{
    return EXTRACTOR_VERSION;
}

static void record_source(const whorl_image *image, whorl_template *features)
{
    features->origin = WHORL_ORIGIN_EXTRACTED;
    features->extractor_version = EXTRACTOR_VERSION;
    features->source_width = image->width;
    features->source_height = image->height;
    features->source_ppi_x = image->ppi_x;
    features->source_ppi_y = image->ppi_y;
}

/* On a lift, the faint mark may be the one that matters. */
static whorl_status drop_unseen(const whorl_image *image, bool latent, wh_ridges *ridges,
                                whorl_error *error)
{
    wh_contrast_grid grid;
    WH_TRY(wh_measure_contrast(image, ridges, &grid, error));
    wh_drop_blank_areas(&grid, ridges);
    const whorl_status status = latent ? WHORL_OK : wh_drop_residue(&grid, ridges, error);
    free(grid.cells);
    return status;
}

whorl_status whorl_extract(const whorl_image *image, const whorl_extract_options *options,
                           whorl_template **result, whorl_error *error)
{
    *result = NULL;
    whorl_enhance_options settings = {0};
    if (options)
        settings = (whorl_enhance_options){.step = options->step,
                                           .latent = options->latent,
                                           .threads = options->threads,
                                           .stages = options->stages,
                                           .front_end = options->front_end,
                                           .device = options->device,
                                           .extractor = options->extractor,
                                           .progress = options->progress};
    wh_ridges ridges = {0};
    wh_prepared_input prepared;
    whorl_status status = wh_prepare_input(image, &settings, &prepared, error);
    if (status == WHORL_OK)
        status = wh_run_front_end(&prepared, &ridges, error);
    if (status == WHORL_OK && prepared.options.front_end == WHORL_FRONT_END_ADAPTIVE)
        status = wh_refuse_repetition(prepared.image, &ridges, error);
    if (status == WHORL_OK)
        status = drop_unseen(prepared.image, settings.latent, &ridges, error);
    if (status == WHORL_OK)
        status = wh_template_from_ridges(&ridges, &settings.stages, result, error);
    if (status == WHORL_OK && prepared.options.front_end == WHORL_FRONT_END_LEARNED)
        status = wh_embed(*result, &prepared.options, error);
    wh_prepared_input_free(&prepared);
    wh_ridges_free(&ridges);
    if (status == WHORL_OK) {
        record_source(image, *result);
    } else {
        whorl_template_free(*result);
        *result = NULL;
    }
    return status;
}
