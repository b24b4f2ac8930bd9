/* Templates for tests. Each is the caller's to free. */
#ifndef WH_SUPPORT_TEMPLATES_H
#define WH_SUPPORT_TEMPLATES_H

#include "base/random.h"
#include "template/template.h"
#include "whorl/match.h"

whorl_template *synthetic_print(uint64_t finger, int minutiae);
whorl_template *synthetic_markup(uint64_t finger, int minutiae, int kept);

/* Minutiae anywhere in a square, with no regard for ridges. */
whorl_template *random_template(wh_random *random, int count, int side);

/* The same minutiae over made-up ridges. It frees `bare`. */
whorl_template *with_random_map(wh_random *random, whorl_template *bare);

/* The same minutiae over made-up ridges, with made-up embeddings. It frees `bare`. */
whorl_template *with_random_embeddings(wh_random *random, whorl_template *bare);

/* The first `count` minutiae, turned counter-clockwise and moved well onto the page. */
whorl_template *turned_template(const whorl_template *features, int count, int angle);

whorl_probe *probe_of(const whorl_template *features);

#endif
