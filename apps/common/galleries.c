#include "common/galleries.h"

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
