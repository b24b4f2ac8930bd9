/* Printed and machined patterns repeat, and skin never does. The network knows them by sight, but
 * the adaptive front end takes any curved lines for ridges. */
#ifndef WH_EXTRACT_REPETITION_H
#define WH_EXTRACT_REPETITION_H

#include "enhance/ridges.h"

/* WHORL_ERR_POOR if the middle of the ridges is much like a shifted copy of itself. */
whorl_status wh_refuse_repetition(const whorl_image *image, const wh_ridges *ridges,
                                  whorl_error *error);

#endif
