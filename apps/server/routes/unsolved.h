/* Searching the unsolved latents, after a request has added a print or a latent. */
#ifndef SERVER_UNSOLVED_H
#define SERVER_UNSOLVED_H

#include "server/routes/request.h"

/* The run's counts or, since what was added is stored by now, its failure as {"error"}. */
json_t *search_unsolved_latents(request *call);

#endif
