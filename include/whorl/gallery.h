/* The gallery: people, their records and their prints, kept in a folder. */
#ifndef WHORL_GALLERY_H
#define WHORL_GALLERY_H

#include "whorl/common.h"
#include "whorl/formats.h"
#include "whorl/index.h"
#include "whorl/template.h"

WHORL_BEGIN

/* One thread at a time may use a handle; a folder may be open in many. */
typedef struct whorl_gallery whorl_gallery;

typedef enum whorl_gallery_mode {
    WHORL_GALLERY_READ = 0,
    WHORL_GALLERY_WRITE,
    WHORL_GALLERY_CREATE, /* write, creating the gallery if there is none */
} whorl_gallery_mode;

whorl_status whorl_gallery_open(const char *path, whorl_gallery_mode mode, whorl_gallery **gallery,
                                whorl_error *error);
void whorl_gallery_close(whorl_gallery *gallery);

/* The index of every print now enrolled, brought up to date if need be. Its keys are the
 * prints' numbers, and it stays valid after the gallery is closed. `progress` may be NULL. */
whorl_status whorl_gallery_index(whorl_gallery *gallery, int threads,
                                 const whorl_progress *progress, whorl_index **index,
                                 whorl_error *error);

whorl_status whorl_gallery_template(whorl_gallery *gallery, int64_t print, whorl_template **result,
                                    whorl_error *error);

/* The image that a print was enrolled from; WHORL_ERR_NOT_FOUND if none was kept. */
whorl_status whorl_gallery_image(whorl_gallery *gallery, int64_t print, whorl_image **image,
                                 whorl_error *error);

WHORL_END

#endif
