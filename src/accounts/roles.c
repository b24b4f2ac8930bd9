#include "whorl/roles.h"

#include "base/error.h"
#include "base/numeric.h"

#define MAY(right) (1U << WHORL_RIGHT_##right)
#define EXAMINING (MAY(PEOPLE) | MAY(CASES) | MAY(SEARCH) | MAY(EXAMINE))

static const struct {
    const char *name;
    unsigned rights;
} ROLES[] = {
    [WHORL_ROLE_SEARCH] = {"search", EXAMINING},
    [WHORL_ROLE_ENROLL] = {"enroll", EXAMINING | MAY(ENROLL)},
    [WHORL_ROLE_ADMIN] = {"admin", EXAMINING | MAY(ENROLL) | MAY(ERASE)},
    [WHORL_ROLE_READER] = {"reader", MAY(PEOPLE) | MAY(CASES)},
    [WHORL_ROLE_BOOKING] = {"booking", MAY(PEOPLE) | MAY(SEARCH) | MAY(ENROLL)},
    [WHORL_ROLE_EXAMINER] = {"examiner", EXAMINING},
    [WHORL_ROLE_MANAGER] = {"manager",
                            MAY(PEOPLE) | MAY(CASES) | MAY(ENROLL) | MAY(ERASE) | MAY(MANAGE)},
};

static const char *const RIGHTS[] = {
    [WHORL_RIGHT_NONE] = "none",       [WHORL_RIGHT_PEOPLE] = "people",
    [WHORL_RIGHT_CASES] = "cases",     [WHORL_RIGHT_SEARCH] = "search",
    [WHORL_RIGHT_EXAMINE] = "examine", [WHORL_RIGHT_ENROLL] = "enroll",
    [WHORL_RIGHT_ERASE] = "erase",     [WHORL_RIGHT_MANAGE] = "manage",
};

const char *whorl_role_name(whorl_staff_role role)
{
    return (size_t)role < WH_COUNT(ROLES) ? ROLES[role].name : NULL;
}

const char *whorl_right_name(whorl_right right)
{
    return (size_t)right < WH_COUNT(RIGHTS) ? RIGHTS[right] : NULL;
}

bool whorl_role_has(whorl_staff_role role, whorl_right right)
{
    return whorl_role_name(role) && whorl_right_name(right) &&
           (right == WHORL_RIGHT_NONE || ROLES[role].rights >> right & 1);
}

whorl_status whorl_role_check_for_token(whorl_staff_role role, whorl_error *error)
{
    if (!whorl_role_name(role))
        return wh_fail(error, WHORL_ERR_ARGUMENT, "there is no role %d", (int)role);
    if (whorl_role_has(role, WHORL_RIGHT_MANAGE))
        return wh_fail(error, WHORL_ERR_ARGUMENT,
                       "no token can have the role %s; add a user with 'whorl user add'",
                       whorl_role_name(role));
    return WHORL_OK;
}
