/* What examiners type: their names and their notes. */
#ifndef WH_GALLERY_EXAMINERS_H
#define WH_GALLERY_EXAMINERS_H

#include "base/error.h"

/* The same text for "A. Jones", "a jones" and "A.JONES", for the caller to free: the name's letters
 * and digits, in one case and Unicode form. A name without any is WHORL_ERR_ARGUMENT. */
whorl_status wh_examiner_key(const char *name, char **key, whorl_error *error);

whorl_status wh_check_note(const char *note, whorl_error *error);

#endif
