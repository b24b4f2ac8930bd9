/* Making a whorl_note. */
#ifndef WH_BASE_NOTE_H
#define WH_BASE_NOTE_H

#include "base/error.h"
#include "whorl/note.h"

WH_PRINTF(1) whorl_note wh_note(const char *format, ...);

#endif
