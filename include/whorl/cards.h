/* Scans of paper ten-print cards, and other images of several fingers. */
#ifndef WHORL_CARDS_H
#define WHORL_CARDS_H

#include "whorl/formats.h"

WHORL_BEGIN

/* Replaces each image that shows a card's ten boxes with an upright image of each print on it: the
 * rolled ones by position, and then the plain ones. A note says what was found. */
whorl_status whorl_input_split_cards(whorl_input *input, whorl_error *error);

/* The same for any image of several fingers that is not said to be a latent, a slap or a palm.
 * `position`, unless unknown, overrules the file's. Enrolling does this by itself, and so does
 * whorl_probe_file_decode. */
whorl_status whorl_input_split_fingers(whorl_input *input, int position, whorl_error *error);

WHORL_END

#endif
