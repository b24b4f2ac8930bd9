/* The route that searches, and answers with the case report. */
#include "cli/commands/search/reporting.h"
#include "server/routes/routes.h"
#include "server/routes/upload_search.h"

static whorl_status write_report(request *call, const upload *sent, const findings *found,
                                 whorl_error *error)
{
    const whorl_search_options options = search_options(&call->args, (whorl_progress){0});
    whorl_case_report report = report_as_asked(&call->args, sent->in.path);
    report.probe = (whorl_audit_probe){.file = &sent->sha256,
                                       .number = sent->number,
                                       .features = sent->in.features,
                                       .steering = &sent->in.examined.steering,
                                       .position = WHORL_POSITION_UNKNOWN};
    report.print = sent->in.print;
    report.opened = &sent->in.examined;
    report.options = &options;
    report.gallery_prints = found->searched;
    report.candidates = found->candidates;
    whorl_gallery *gallery;
    whorl_bytes html;
    TRY(request_gallery(call, WHORL_GALLERY_READ, &gallery, error));
    request_take_worker(call);
    TRY(whorl_report_case(gallery, &report, &html, error));
    reply_bytes(&call->answer, "text/html; charset=utf-8", html);
    return WHORL_OK;
}

static whorl_status search_and_report(request *call, upload *sent, whorl_error *error)
{
    findings found;
    whorl_status status = upload_search(sent, call, &found, error);
    if (status == WHORL_OK)
        status = write_report(call, sent, &found, error);
    findings_free(&found);
    return status;
}

whorl_status post_report(request *call, whorl_error *error)
{
    return with_upload(search_and_report, call, error);
}
