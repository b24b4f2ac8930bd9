/* Who may do what. The library's own calls check nothing: a program that serves others asks. */
#ifndef WHORL_ROLES_H
#define WHORL_ROLES_H

#include "whorl/common.h"

WHORL_BEGIN

typedef enum whorl_right {
    WHORL_RIGHT_NONE = 0, /* every role has it */
    WHORL_RIGHT_PEOPLE,   /* to read people and their prints */
    WHORL_RIGHT_CASES,    /* to read casework */
    WHORL_RIGHT_SEARCH,   /* to search and compare */
    WHORL_RIGHT_EXAMINE,  /* to change casework, conclude and verify */
    WHORL_RIGHT_ENROLL,   /* to add people and prints */
    WHORL_RIGHT_ERASE,    /* to remove and replace them, and change their metadata */
    WHORL_RIGHT_MANAGE,   /* to manage users and tokens, and read the audit log */
} whorl_right;

typedef enum whorl_staff_role {
    WHORL_ROLE_SEARCH = 0, /* an examiner's rights, for a program */
    WHORL_ROLE_ENROLL,     /* those, and enrolling */
    WHORL_ROLE_ADMIN,      /* those, and erasing */
    WHORL_ROLE_READER,
    WHORL_ROLE_BOOKING,
    WHORL_ROLE_EXAMINER,
    /* It cannot examine, since the audit log would tell a verifier the first conclusion. */
    WHORL_ROLE_MANAGER,
} whorl_staff_role;

bool whorl_role_has(whorl_staff_role role, whorl_right right);

/* Such as "examiner" and "examine"; NULL past the last. */
const char *whorl_role_name(whorl_staff_role role);
const char *whorl_right_name(whorl_right right);

/* Refuses a role that only a person who signs in may have. */
whorl_status whorl_role_check_for_token(whorl_staff_role role, whorl_error *error);

WHORL_END

#endif
