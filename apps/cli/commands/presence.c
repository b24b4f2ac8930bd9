#include "commands/presence.h"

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
