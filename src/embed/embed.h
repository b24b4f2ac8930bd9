/* Giving a template's minutiae their embeddings. */
#ifndef WH_EMBED_EMBED_H
#define WH_EMBED_EMBED_H

#include "nn/network.h"
#include "template/template.h"
#include "whorl/enhance.h"

/* The trained network, which is part of the library. */
whorl_status wh_embedding_network(wh_network *network, whorl_error *error);

/* They follow from the template's map and minutiae, so whoever changes those calls this again. Of
 * the options only the threads, the device and the extractor count; NULL is one CPU thread. */
whorl_status wh_embed(whorl_template *features, const whorl_enhance_options *options,
                      whorl_error *error);

#endif
