/* Access lists, which stand in for the modes 0600 and 0700. */
#include "os/windows/system.h"

#include <aclapi.h>

#include "base/numeric.h"
#include "os/durable.h"

typedef union identity {
    SID_AND_ATTRIBUTES found; /* both TOKEN_USER and TOKEN_OWNER start with the pointer */
    BYTE room[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
} identity;

static bool ask_token(TOKEN_INFORMATION_CLASS question, identity *answer)
{
    HANDLE token = NULL;
    DWORD size;
    const bool told =
        wh_succeeded(OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token) &&
                     GetTokenInformation(token, question, answer, sizeof *answer, &size));
    wh_close(token);
    return told;
}

static bool admit(wh_private_access *access, PSID who, bool for_folder)
{
    const DWORD passed_on = for_folder ? OBJECT_INHERIT_ACE | CONTAINER_INHERIT_ACE : 0;
    return AddAccessAllowedAceEx(&access->list, ACL_REVISION, passed_on, FILE_ALL_ACCESS, who);
}

bool wh_private_access_init(wh_private_access *access, bool for_folder)
{
    static const WELL_KNOWN_SID_TYPE PRIVILEGED[] = {WinLocalSystemSid,
                                                     WinBuiltinAdministratorsSid};
    identity who;
    if (!ask_token(TokenUser, &who))
        return false;
    bool made = InitializeAcl(&access->list, sizeof access->room, ACL_REVISION) &&
                admit(access, who.found.Sid, for_folder);
    for (size_t i = 0; made && i < WH_COUNT(PRIVILEGED); i++)
        made = CreateWellKnownSid(PRIVILEGED[i], NULL, &who, &(DWORD){sizeof who}) &&
               admit(access, &who, for_folder);
    access->attributes =
        (SECURITY_ATTRIBUTES){sizeof access->attributes, &access->descriptor, FALSE};
    /* A protected list takes nothing from the folder above. */
    return wh_succeeded(
        made && InitializeSecurityDescriptor(&access->descriptor, SECURITY_DESCRIPTOR_REVISION) &&
        SetSecurityDescriptorDacl(&access->descriptor, TRUE, &access->list, FALSE) &&
        SetSecurityDescriptorControl(&access->descriptor, SE_DACL_PROTECTED, SE_DACL_PROTECTED));
}

void wh_folder_make_private(const char *path)
{
    wh_private_access access;
    HANDLE folder =
        wh_open(path, (wh_opening){READ_CONTROL | WRITE_DAC, .flags = FILE_FLAG_BACKUP_SEMANTICS});
    if (folder && wh_private_access_init(&access, true))
        SetSecurityInfo(folder, SE_FILE_OBJECT,
                        DACL_SECURITY_INFORMATION | PROTECTED_DACL_SECURITY_INFORMATION, NULL, NULL,
                        &access.list, NULL);
    wh_close(folder);
}

/* What an elevated program makes belongs to the administrators, which is then its token's owner. */
bool wh_is_owner(HANDLE file)
{
    PSID owner;
    PSECURITY_DESCRIPTOR descriptor;
    if (GetSecurityInfo(file, SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION, &owner, NULL, NULL, NULL,
                        &descriptor) != ERROR_SUCCESS)
        return false;
    identity who;
    const bool same = owner && ((ask_token(TokenUser, &who) && EqualSid(owner, who.found.Sid)) ||
                                (ask_token(TokenOwner, &who) && EqualSid(owner, who.found.Sid)));
    LocalFree(descriptor);
    return same;
}

void wh_access_copy(const char *path, const char *old_path)
{
    HANDLE file = wh_open(path, (wh_opening){.access = READ_CONTROL | WRITE_DAC});
    HANDLE old = file ? wh_open(old_path, (wh_opening){.access = READ_CONTROL}) : NULL;
    PACL list;
    PSECURITY_DESCRIPTOR descriptor;
    if (old && GetSecurityInfo(old, SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, NULL, NULL, &list,
                               NULL, &descriptor) == ERROR_SUCCESS) {
        SECURITY_DESCRIPTOR_CONTROL control = SE_DACL_PROTECTED;
        GetSecurityDescriptorControl(descriptor, &control, &(DWORD){0});
        const SECURITY_INFORMATION inheritance = control & SE_DACL_PROTECTED
                                                     ? PROTECTED_DACL_SECURITY_INFORMATION
                                                     : UNPROTECTED_DACL_SECURITY_INFORMATION;
        SetSecurityInfo(file, SE_FILE_OBJECT, DACL_SECURITY_INFORMATION | inheritance, NULL, NULL,
                        list, NULL);
        LocalFree(descriptor);
    }
    wh_close(old);
    wh_close(file);
}
