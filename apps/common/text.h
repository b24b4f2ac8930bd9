/* Keeping users' text as text: names can hold any bytes at all. */
#ifndef COMMON_TEXT_H
#define COMMON_TEXT_H

#include <jansson.h>
#include <stdio.h>

#include "whorl/gallery.h"

/* A copy, for the caller to free, with control characters and invalid UTF-8 spelt as \xNN. */
char *text_for_terminal(const char *text);

/* A JSON string with invalid UTF-8 spelt as \xNN, or JSON's null for NULL. */
json_t *text_to_json(const char *text);

/* A person's metadata as an object; NULL if out of memory. */
json_t *metadata_to_json(const whorl_person *person);

/* The characters in valid UTF-8. */
size_t text_width(const char *text);

#endif
