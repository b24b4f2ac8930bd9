#include "server/routes/unsolved.h"

#include "cli/commands/casework/casework.h"
#include "common/json.h"

json_t *search_unsolved_latents(request *call)
{
    const whorl_run_options options = run_options(&call->args, (whorl_progress){0});
    whorl_gallery *gallery;
    whorl_latent_run run;
    whorl_error error;
    whorl_status status = request_gallery(call, WHORL_GALLERY_WRITE, &gallery, &error);
    request_release_worker(call);
    pthread_mutex_lock(&call->host->latents_lock);
    if (status == WHORL_OK)
        status = whorl_latents_search(gallery, &options, &run, &error);
    pthread_mutex_unlock(&call->host->latents_lock);
    if (status != WHORL_OK)
        return json_pack("{so}", "error", error_to_json(&error));
    return latent_run_to_json(&run);
}
