/* Files for the installation, written from the tables of commands and flags. */
#ifndef MANUAL_MANUAL_H
#define MANUAL_MANUAL_H

#include <stdio.h>

void write_man_page(FILE *stream);
void write_completion(FILE *stream);

#endif
