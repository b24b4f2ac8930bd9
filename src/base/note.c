#include "base/note.h"

#include <stdarg.h>
#include <stdio.h>

whorl_note wh_note(const char *format, ...)
{
    whorl_note note;
    va_list values;
    va_start(values, format);
    vsnprintf(note.text, sizeof note.text, format, values);
    va_end(values);
    return note;
}
