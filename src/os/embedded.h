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

#ifdef _WIN32
#define WH_ENTER_CONSTANTS ".section .rdata,\"dr\""
#define WH_LEAVE_CONSTANTS ".text"
#define WH_NOT_EXPORTED
#else
#define WH_ENTER_CONSTANTS ".pushsection .rodata"
#define WH_LEAVE_CONSTANTS ".popsection"
#define WH_NOT_EXPORTED __attribute__((visibility("hidden")))
#endif

#define WH_INCLUDE_FILE(label, path)                                                               \
    __asm__(WH_ENTER_CONSTANTS "\n.balign 64\n" #label ":\n.incbin \"" path                        \
                               "\"\n.byte 0\n" WH_LEAVE_CONSTANTS);                                \
    WH_NOT_EXPORTED extern const uint8_t label[]

#endif
