#include "server/routes/routes.h"

#include <stdlib.h>

#include "server/routes/casework.h"
#include "server/routes/mark_fields.h"
#include "server/routes/pictures.h"

/* The fields of a probe, which with_upload reads, and those that a search adds. */
#define PROBE_FILES "file", "markup_file"
#define PROBE_TEXTS "markup", "upload"
#define PROBE_FLAGS                                                                                \
    FLAG_PRINT, READ_FLAGS, FLAG_LATENT, FLAG_CHANNEL, FLAG_ADJUST, FLAG_FAST, FLAG_ORIENTATION
#define UPLOAD_FLAGS FLAG_PRINT, FLAG_FROM, FLAG_SIZE
#define ENROLMENT_FLAGS                                                                            \
    FLAG_ID_FROM, FLAG_FULL_NAME, FLAG_BORN, FLAG_ENCODING, FLAG_ID, FLAG_COLLECTION,              \
        FLAG_POSITION, FLAG_IMPRESSION, FLAG_META, FLAG_UPDATE_META, READ_FLAGS, FLAG_FAST,        \
        FLAG_NO_IMAGES, FLAG_NO_SEARCH, FLAG_FPIR
#define SEARCH_FLAGS                                                                               \
    FLAG_TOP, FLAG_ROTATION, FLAG_POSITION, FLAG_COLLECTION, FLAG_EXHAUSTIVE, FLAG_FPIR

/* clang-format off */
const route routes[] = {
    {"GET", "health", get_health, .open = true},
    {"GET", "openapi.json", get_openapi, .open = true},
    {"GET", "metrics", get_metrics, .right = WHORL_RIGHT_PEOPLE},
    {"GET", "session", get_session, .right = WHORL_RIGHT_NONE},
    {"POST", "sign-in", post_sign_in, .open = true, .texts = {"name", "password"}},
    {"POST", "sign-out", post_sign_out, .right = WHORL_RIGHT_NONE},
    {"POST", "password", post_password, .right = WHORL_RIGHT_NONE, .needs_worker = true,
     .texts = {"password", "new_password"}},
    {"GET", "tasks/{task}", get_task, .right = WHORL_RIGHT_NONE},
    {"POST", "tasks/{task}/cancel", post_task_cancel, .right = WHORL_RIGHT_NONE},

    {"GET", "examiners", get_examiners, .right = WHORL_RIGHT_CASES},
    {"GET", "users", get_users, .right = WHORL_RIGHT_MANAGE},
    {"POST", "users", post_users, .right = WHORL_RIGHT_MANAGE,
     .texts = {"name", "password"}, .flags = {FLAG_ROLE}},
    {"POST", "users/{user}", post_user, .right = WHORL_RIGHT_MANAGE,
     .texts = {"password", "disabled", "unlock"}, .flags = {FLAG_ROLE}},
    {"GET", "tokens", get_tokens, .right = WHORL_RIGHT_MANAGE},
    {"POST", "tokens", post_tokens, .right = WHORL_RIGHT_MANAGE,
     .texts = {"name", "days"}, .flags = {FLAG_ROLE}},
    {"POST", "tokens/{token}/revoke", post_token_revoke, .right = WHORL_RIGHT_MANAGE},
    {"GET", "audit", get_audit, .right = WHORL_RIGHT_MANAGE,
     .texts = {"before", "limit", "actor"}, .flags = {FLAG_SINCE, FLAG_UNTIL, FLAG_KIND}},
    {"POST", "audit/verify", post_audit_verify, .right = WHORL_RIGHT_MANAGE, .needs_worker = true,
     .flags = {FLAG_EXPECT}},

    {"POST", "uploads", post_upload, .right = WHORL_RIGHT_SEARCH, .needs_worker = true,
     .files = {"file"}, .flags = {UPLOAD_FLAGS}},
    {"GET", "uploads/{upload}/picture", get_upload_picture, .right = WHORL_RIGHT_SEARCH, .needs_worker = true,
     .flags = {FLAG_ADJUST, UPLOAD_FLAGS}},
    {"GET", "uploads/{upload}/view", get_upload_picture, .right = WHORL_RIGHT_SEARCH, .needs_worker = true,
     .texts = {VIEW_TEXTS}, .flags = {FLAG_ADJUST, UPLOAD_FLAGS}},
    {"GET", "uploads/{upload}/best_mix", get_upload_picture, .right = WHORL_RIGHT_SEARCH, .needs_worker = true,
     .flags = {BEST_MIX_FLAGS, UPLOAD_FLAGS}},

    {"POST", "inspect", post_inspect, .right = WHORL_RIGHT_SEARCH, .needs_worker = true,
     .files = {"file"}, .texts = {"upload"}, .flags = {READ_FLAGS}},
    {"POST", "convert", post_convert, .right = WHORL_RIGHT_SEARCH, .needs_worker = true,
     .files = {PROBE_FILES}, .texts = {PROBE_TEXTS}, .flags = {PROBE_FLAGS, FLAG_TO, TRANSACTION_FLAGS}},
    {"POST", "enhance", post_enhance, .right = WHORL_RIGHT_SEARCH, .needs_worker = true,
     .files = {PROBE_FILES}, .texts = {PROBE_TEXTS}, .flags = {PROBE_FLAGS}},
    {"POST", "extract", post_extract, .right = WHORL_RIGHT_SEARCH, .needs_worker = true,
     .files = {PROBE_FILES}, .texts = {PROBE_TEXTS}, .flags = {PROBE_FLAGS, FLAG_TO, TRANSACTION_FLAGS}},

    {"POST", "search", post_search, .right = WHORL_RIGHT_SEARCH, .needs_worker = true, .unblinds = true,
     .files = {PROBE_FILES}, .texts = {PROBE_TEXTS}, .flags = {PROBE_FLAGS, SEARCH_FLAGS}},
    {"POST", "verify", post_verify, .right = WHORL_RIGHT_SEARCH, .needs_worker = true, .unblinds = true,
     .files = {PROBE_FILES, "against"}, .texts = {PROBE_TEXTS, "against_print"},
     .flags = {PROBE_FLAGS, FLAG_ROTATION, FLAG_FMR}},
    {"POST", "liveness", post_liveness, .right = WHORL_RIGHT_SEARCH, .needs_worker = true,
     .files = {"file"}, .flags = {FLAG_BOX, FLAG_SIZE}},

    {"GET", "gallery", get_gallery, .right = WHORL_RIGHT_PEOPLE},
    {"GET", "people", get_people, .right = WHORL_RIGHT_PEOPLE,
     .texts = {"after", "prefix", "q", "limit"}, .flags = {FLAG_ID, FLAG_COLLECTION}},
    {"GET", "prints/{print}", get_print, .right = WHORL_RIGHT_PEOPLE},
    {"GET", "prints/{print}/image", get_print_image, .right = WHORL_RIGHT_PEOPLE, .needs_worker = true,
     .texts = {"size"}},
    {"GET", "prints/{print}/picture", get_print_picture, .right = WHORL_RIGHT_PEOPLE, .needs_worker = true,
     PICTURE_FIELDS},
    {"GET", "prints/{print}/view", get_print_picture, .right = WHORL_RIGHT_PEOPLE, .needs_worker = true,
     VIEW_FIELDS},
    {"POST", "enroll", post_enroll, .right = WHORL_RIGHT_ENROLL, .needs_worker = true, .finishes = true, .many_files = true,
     .files = {"file"}, .texts = {"if_taken"},
     .flags = {ENROLMENT_FLAGS}},
    {"POST", "intake", post_intake, .right = WHORL_RIGHT_ENROLL, .needs_worker = true, .many_files = true,
     .files = {"file"}, .texts = {"if_taken"}, .flags = {ENROLMENT_FLAGS}, .unblinds = true},
    {"GET", "remove", get_remove, .right = WHORL_RIGHT_ERASE, .unblinds = true, .flags = {FLAG_ID, FLAG_RECORD}},
    {"POST", "remove", post_remove, .right = WHORL_RIGHT_ERASE, .needs_worker = true, .finishes = true,
     .flags = {FLAG_ID, FLAG_RECORD, FLAG_REASON}},

    {"POST", "marks/lookup", post_mark_lookup, .right = WHORL_RIGHT_CASES, .texts = {MARK_TEXTS}},
    {"GET", "decisions", get_decisions, .right = WHORL_RIGHT_CASES, .texts = {"probe"}},
    {"POST", "decisions", post_decision, .right = WHORL_RIGHT_EXAMINE,
     .texts = {MARK_TEXTS, "latent", "print", "conclusion", "note", "examiner"}},
    {"POST", "decisions/{decision}/verifications", post_verification, .right = WHORL_RIGHT_EXAMINE,
     .texts = {"conclusion", "note", "examiner"}},
    {"POST", "decisions/{decision}/settlement", post_settlement, .right = WHORL_RIGHT_EXAMINE,
     .texts = {"conclusion", "note", "examiner"}},
    {"GET", "latents", get_latents, .right = WHORL_RIGHT_CASES,
     .texts = {"after", "limit"}, .flags = {FLAG_CASE}},
    {"POST", "latents", post_latent, .right = WHORL_RIGHT_EXAMINE, .needs_worker = true, .finishes = true, .unblinds = true,
     .files = {PROBE_FILES}, .texts = {PROBE_TEXTS, "name"},
     .flags = {PROBE_FLAGS, FLAG_CASE, FLAG_EXHIBIT, FLAG_ROTATION, FLAG_POSITION, FLAG_REVISION,
               FLAG_NO_SEARCH, FLAG_FPIR}},
    {"GET", "latents/{latent}", get_latent, .right = WHORL_RIGHT_CASES, .flags = {FLAG_REVISION}},
    {"GET", "latents/{latent}/file", get_latent_file, .right = WHORL_RIGHT_CASES, .needs_worker = true},
    {"POST", "latents/{latent}/solution", post_latent_solution, .right = WHORL_RIGHT_EXAMINE, .needs_worker = true,
     .texts = {"solved"}, .flags = {FLAG_ID}},
    {"POST", "latents/search", post_latent_search, .right = WHORL_RIGHT_EXAMINE, .needs_worker = true,
     .flags = {FLAG_AGAIN, FLAG_FPIR}},
    {"GET", "hits", get_hits, .right = WHORL_RIGHT_CASES, .texts = {PAGE_TEXTS}, .flags = {FLAG_CASE, FLAG_ALL}},
    {"POST", "report", post_report, .right = WHORL_RIGHT_EXAMINE, .needs_worker = true, .unblinds = true,
     .files = {PROBE_FILES}, .texts = {PROBE_TEXTS},
     .flags = {PROBE_FLAGS, SEARCH_FLAGS, FLAG_CANDIDATE, FLAG_CASE, FLAG_EXHIBIT, FLAG_MARK}},

    {"GET", "home", get_home, .right = WHORL_RIGHT_CASES},
    {"GET", "cases", get_cases, .right = WHORL_RIGHT_CASES, .texts = {FILTER_TEXTS}},
    {"POST", "cases", post_case, .right = WHORL_RIGHT_EXAMINE, .texts = {"case", "title", "owner", "note"}},
    {"GET", "cases/{case}", get_case, .right = WHORL_RIGHT_CASES},
    {"POST", "cases/{case}", post_case_details, .right = WHORL_RIGHT_EXAMINE, .texts = {DETAIL_TEXTS}},
    {"POST", "cases/{case}/removal", post_case_removal, .right = WHORL_RIGHT_ERASE},
    {"POST", "cases/{case}/exhibits", post_exhibit, .right = WHORL_RIGHT_EXAMINE, .texts = {"name", "description"}},
    {"POST", "cases/{case}/images", post_case_image, .right = WHORL_RIGHT_EXAMINE, .needs_worker = true,
     .finishes = true, .files = {"file"}, .texts = {"upload", "exhibit"}, .flags = {FLAG_PRINT, READ_FLAGS}},
    {"GET", "cases/{case}/report", get_draft_report, .right = WHORL_RIGHT_CASES, .needs_worker = true},
    {"POST", "cases/{case}/reports", post_case_report, .right = WHORL_RIGHT_EXAMINE, .needs_worker = true},
    {"GET", "reports/{report}", get_issued_report, .right = WHORL_RIGHT_CASES},
    {"GET", "laboratory", get_laboratory, .right = WHORL_RIGHT_CASES},
    {"POST", "laboratory", post_laboratory, .right = WHORL_RIGHT_ERASE, .texts = {"heading"}},
    {"GET", "cases/{case}/export", get_case_export, .right = WHORL_RIGHT_EXAMINE, .needs_worker = true,
     .flags = {FLAG_AGENCY, FLAG_DESTINATION, FLAG_FIELD, FLAG_FAST}},
    {"POST", "cases/import", post_case_import, .right = WHORL_RIGHT_ERASE, .needs_worker = true,
     .finishes = true, .files = {"file"}, .flags = {FLAG_NO_SEARCH, FLAG_FPIR}},
    {"GET", "links", get_links, .right = WHORL_RIGHT_CASES, .texts = {"case_number"}, .flags = {FLAG_FPIR}},
    {"POST", "links/search", post_link_search, .right = WHORL_RIGHT_EXAMINE, .needs_worker = true},

    {"GET", "images/{image}", get_case_image, .right = WHORL_RIGHT_CASES},
    {"POST", "images/{image}", post_image_scale, .right = WHORL_RIGHT_EXAMINE, .texts = {"ruler"}, .flags = {FLAG_PPI}},
    {"POST", "images/{image}/removal", post_image_removal, .right = WHORL_RIGHT_EXAMINE},
    {"GET", "images/{image}/file", get_image_file, .right = WHORL_RIGHT_CASES, .needs_worker = true},
    {"GET", "images/{image}/picture", get_image_picture, .right = WHORL_RIGHT_CASES, .needs_worker = true, PICTURE_FIELDS},
    {"GET", "images/{image}/view", get_image_picture, .right = WHORL_RIGHT_CASES, .needs_worker = true, VIEW_FIELDS},
    {"GET", "images/{image}/best_mix", get_image_picture, .right = WHORL_RIGHT_EXAMINE, .needs_worker = true, BEST_MIX_FIELDS},
    {"GET", "images/{image}/proposals", get_proposals, .right = WHORL_RIGHT_EXAMINE, .needs_worker = true,
     .flags = {FLAG_ADJUST, FLAG_FAST}},
    {"POST", "images/{image}/marks", post_image_mark, .right = WHORL_RIGHT_EXAMINE, .texts = {"name", "region"}},

    {"GET", "marks", get_marks, .right = WHORL_RIGHT_CASES, .texts = {FILTER_TEXTS}},
    {"GET", "marks/{mark}", get_mark, .right = WHORL_RIGHT_CASES},
    {"POST", "marks/{mark}", post_mark_outline, .right = WHORL_RIGHT_EXAMINE, .texts = {"name", "region"}},
    {"POST", "marks/{mark}/removal", post_mark_removal, .right = WHORL_RIGHT_EXAMINE},
    {"POST", "marks/{mark}/erasure", post_mark_erasure, .right = WHORL_RIGHT_ERASE},
    {"GET", "marks/{mark}/features", get_mark_features, .right = WHORL_RIGHT_EXAMINE, .needs_worker = true, .flags = {FLAG_FAST}},
    {"POST", "marks/{mark}/analysis", post_analysis, .right = WHORL_RIGHT_EXAMINE, .texts = {"analysis", "version"}},
    {"POST", "marks/{mark}/freeze", post_freeze, .right = WHORL_RIGHT_EXAMINE, .needs_worker = true,
     .finishes = true, .texts = {"version"}, .flags = {FLAG_NO_SEARCH, FLAG_FPIR, FLAG_FAST}},
    {"POST", "marks/{mark}/registration", post_registration, .right = WHORL_RIGHT_EXAMINE, .needs_worker = true,
     .finishes = true, .texts = {"registered"}, .flags = {FLAG_FPIR, FLAG_FAST}},
    {"POST", "marks/{mark}/search", post_mark_search, .right = WHORL_RIGHT_EXAMINE, .needs_worker = true,
     .flags = {MARK_SEARCH_FLAGS}},
    {"POST", "marks/search", post_joint_search, .right = WHORL_RIGHT_EXAMINE, .needs_worker = true,
     .texts = {"marks"}, .flags = {MARK_SEARCH_FLAGS}},
    {"GET", "prints/{print}/card", get_card, .right = WHORL_RIGHT_PEOPLE},
    {"GET", "marks/{mark}/comparison", get_comparison, .right = WHORL_RIGHT_EXAMINE, .texts = {"print"}},
    {"POST", "marks/{mark}/comparison", post_comparison, .right = WHORL_RIGHT_EXAMINE,
     .texts = {"print", "comparison", "version"}},
    {"GET", "marks/{mark}/suggestions", get_suggestions, .right = WHORL_RIGHT_EXAMINE, .needs_worker = true,
     .texts = {"print"}, .flags = {FLAG_FAST}},
    {"POST", "marks/{mark}/conclusion", post_conclusion, .right = WHORL_RIGHT_EXAMINE,
     .texts = {"print", "conclusion", "note", "blind"}},
    {"GET", "reviews", get_reviews, .right = WHORL_RIGHT_EXAMINE, .texts = {PAGE_TEXTS}},
    {"POST", "reviews/{review}/take", post_review_take, .right = WHORL_RIGHT_EXAMINE},
    {"POST", "reviews/{review}/release", post_review_release, .right = WHORL_RIGHT_EXAMINE},
};
/* clang-format on */

const size_t route_count = COUNT_OF(routes);

static bool path_matches(const char *pattern, const char *path, int64_t *number)
{
    enum {
        MAX_DIGITS = 15
    };
    const char *brace = strchr(pattern, '{');
    if (!brace)
        return strcmp(pattern, path) == 0;
    const size_t before = (size_t)(brace - pattern);
    if (strncmp(pattern, path, before) != 0)
        return false;
    const size_t digits = strspn(path + before, "0123456789");
    *number = strtoll(path + before, NULL, 10);
    return digits > 0 && digits <= MAX_DIGITS &&
           strcmp(strchr(brace, '}') + 1, path + before + digits) == 0;
}

const route *route_find(const char *method, const char *url, int64_t *number, const char **allowed)
{
    *allowed = NULL;
    if (strncmp(url, API_ROOT, strlen(API_ROOT)) != 0)
        return NULL;
    for (const route *each = routes; each < routes + route_count; each++) {
        if (!path_matches(each->path, url + strlen(API_ROOT), number))
            continue;
        if (strcmp(each->method, method) == 0)
            return each;
        *allowed = *allowed ? "GET, POST" : each->method;
    }
    return NULL;
}
