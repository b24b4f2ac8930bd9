/* From a request's fields to the arguments that a command line would give. */
#ifndef SERVER_FIELDS_H
#define SERVER_FIELDS_H

#include "server/routes/routes.h"

/* Refuses fields that the route does not take, and stores those that are flags. `args` borrows from
 * the form. */
whorl_status fields_follow(form *given, const route *chosen, arguments *args, whorl_error *error);

/* Reads a field that is true or false. */
whorl_status field_switch(const char *name, const char *text, bool *value, whorl_error *error);

#endif
