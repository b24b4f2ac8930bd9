#include "common/galleries.h"

#include "common/console.h"
#include "common/failure.h"

whorl_status gallery_open_as_actor(const arguments *args, whorl_gallery_mode mode,
                                   whorl_gallery **gallery, whorl_error *error)
{
    TRY(whorl_gallery_open(args->operands[0], mode, gallery, error));
    const whorl_status status = whorl_gallery_set_actor(*gallery, args->actor, error);
    if (status != WHORL_OK) {
        whorl_gallery_close(*gallery);
        *gallery = NULL;
    }
    return status;
}

static bool note_presence(void *present, const whorl_person *person)
{
    *(bool *)present = person != NULL;
    return false;
}

whorl_status check_presence(whorl_gallery *gallery, const char *id, bool *present,
                            whorl_error *error)
{
    *present = false;
    const whorl_gallery_listing listing = {.id = id, .visit = note_presence, .user = present};
    const whorl_status status = whorl_gallery_list(gallery, &listing, error);
    return status == WHORL_ERR_NOT_FOUND ? WHORL_OK : status;
}

void refresh_index(const char *path, int threads)
{
    const whorl_progress progress = interruptible_progress("Indexing");
    whorl_gallery *gallery;
    whorl_index *index = NULL;
    whorl_error error;
    if (whorl_gallery_open(path, WHORL_GALLERY_WRITE, &gallery, &error) != WHORL_OK ||
        whorl_gallery_index(gallery, threads, &progress, &index, &error) != WHORL_OK)
        console_say("the prints are stored, but indexing is left to the next search: %s",
                    error.message);
    whorl_index_free(index);
    whorl_gallery_close(gallery);
}
