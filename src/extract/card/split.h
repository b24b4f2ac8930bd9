/* Replacing a file's cards, and other images of several fingers, with a print for each finger. */
#ifndef WH_EXTRACT_CARD_SPLIT_H
#define WH_EXTRACT_CARD_SPLIT_H

#include "whorl/gallery.h"

/* For enrolling. `position`, unless NULL, is what the caller says that the images show. `*places`
 * gets the place in the file of each print that results; free it after a failure too. */
whorl_status wh_split_sheets(whorl_input *input, const int *position, whorl_source_place **places,
                             whorl_error *error);

#endif
