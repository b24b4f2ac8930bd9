/* Files that cmake/Embed.cmake compiles into the program. */
#ifndef WH_OS_EMBEDDED_H
#define WH_OS_EMBEDDED_H

#include <stddef.h>
#include <stdint.h>

/* An array of these ends with a NULL name. */
typedef struct wh_embedded_file {
    const char *name;
    const uint8_t *data; /* followed by a NUL, so that text can be used as a string */
    size_t size;
} wh_embedded_file;

/* For ELF. */
#define WH_INCLUDE_FILE(label, path)                                                               \
    __asm__(".pushsection .rodata\n.balign 64\n" #label ":\n.incbin \"" path                       \
            "\"\n.byte 0\n.popsection");                                                           \
    __attribute__((visibility("hidden"))) extern const uint8_t label[]

#endif
