/* What a case report says of examiners' decisions. */
#include <inttypes.h>

#include "report/case_report.h"
#include "whorl/decisions.h"

typedef struct lister {
    const wh_dossier *dossier;
    size_t shown;
} lister;

/* A file may hold other marks too. */
static bool is_on_latent(const wh_dossier *dossier, const whorl_decision *decision)
{
    const size_t place = decision->compared.probe_print;
    return place == 0 || place == dossier->search->probe.number;
}

static const char *standing_of(const whorl_decision *decision)
{
    static const char *const STANDINGS[] = {[WHORL_UNVERIFIED] = "not verified",
                                            [WHORL_VERIFIED] = "verified",
                                            [WHORL_DISPUTED] = "disputed"};
    return decision->superseded ? "superseded" : STANDINGS[decision->standing];
}

static whorl_status list(lister *all, bool (*visit)(void *, const whorl_decision *),
                         whorl_error *error)
{
    const whorl_decision_listing listing = {
        .probe = all->dossier->search->probe.file, .visit = visit, .user = all};
    return whorl_decision_list(all->dossier->gallery, &listing, error);
}

/* Marks in one photograph share its digest, and differ only in this. */
static void write_name(wh_writer *out, const whorl_decision *decision)
{
    wh_write_text(out, "Decision %" PRId64, decision->number);
    if (decision->compared.latent)
        wh_write_text(out, " on kept latent %" PRId64, decision->compared.latent);
}

static bool write_standing(void *user, const whorl_decision *decision)
{
    lister *all = user;
    wh_writer *out = all->dossier->out;
    if (!is_on_latent(all->dossier, decision) || decision->superseded ||
        decision->compared.print != all->dossier->chosen->key)
        return true;
    wh_write_text(out, "%s<strong>%s, %s.</strong> ", all->shown++ ? "<br>" : "",
                  whorl_conclusion_name(decision->opinion.finding.conclusion),
                  standing_of(decision));
    write_name(out, decision);
    wh_write_text(out, ", by ");
    wh_html_text(out, decision->opinion.examiner);
    for (size_t i = 0; i < decision->verification_count; i++) {
        const whorl_opinion *second = &decision->verifications[i];
        wh_write_text(out, "; ");
        wh_html_text(out, second->examiner);
        const bool agrees = second->finding.conclusion == decision->opinion.finding.conclusion;
        wh_write_text(out, agrees ? " agrees" : " disagrees");
    }
    wh_write_text(out, ".");
    return true;
}

whorl_status wh_case_standing(const wh_dossier *dossier, whorl_error *error)
{
    lister all = {.dossier = dossier};
    wh_write_text(dossier->out, "<p class='standing'>Examiner's conclusion: ");
    WH_TRY(list(&all, write_standing, error));
    wh_write_text(dossier->out, "%s</p>\n", all.shown ? "" : "<strong>none recorded.</strong>");
    return WHORL_OK;
}

static void write_opinion(wh_writer *out, const char *role, const whorl_opinion *opinion)
{
    wh_write_text(out, "<tr><th>%s<td>%s<td>", role,
                  whorl_conclusion_name(opinion->finding.conclusion));
    wh_html_text(out, opinion->examiner);
    wh_write_text(out, "%s<td>",
                  opinion->finding.authenticated ? "" : " <small>(name not authenticated)</small>");
    wh_html_time(out, opinion->time);
    if (opinion->note_erased) {
        wh_write_text(out,
                      "\n<tr class='note'><td><td colspan='3'><i>The note has been erased.</i>");
    } else if (*opinion->finding.note) {
        wh_write_text(out, "\n<tr class='note'><td><td colspan='3'>");
        wh_html_text(out, opinion->finding.note);
    }
    wh_write_text(out, "\n");
}

static bool write_decision(void *user, const whorl_decision *decision)
{
    lister *all = user;
    wh_writer *out = all->dossier->out;
    if (!is_on_latent(all->dossier, decision))
        return true;
    all->shown++;
    wh_write_text(out, "<div class='decision'><h3><span>");
    write_name(out, decision);
    wh_write_text(out, " · ");
    if (decision->id)
        wh_html_text(out, decision->id);
    else
        wh_write_text(out, "<i>an erased person</i>");
    wh_write_text(out, ", print %" PRId64 ", position ", decision->compared.print);
    wh_html_position(out, decision->position);
    wh_write_text(out, "</span><em>%s</em></h3>\n<table>\n", standing_of(decision));
    write_opinion(out, "Examiner", &decision->opinion);
    for (size_t i = 0; i < decision->verification_count; i++) {
        const whorl_opinion *second = &decision->verifications[i];
        const bool agrees = second->finding.conclusion == decision->opinion.finding.conclusion;
        write_opinion(out, agrees ? "Verifier agrees" : "Verifier disagrees", second);
    }
    wh_write_text(out, "</table></div>\n");
    return true;
}

whorl_status wh_case_decisions(const wh_dossier *dossier, whorl_error *error)
{
    lister all = {.dossier = dossier};
    wh_write_text(dossier->out, "<section><h2>Decisions and verifications</h2>\n");
    WH_TRY(list(&all, write_decision, error));
    wh_write_text(dossier->out, "%s</section>\n",
                  all.shown ? "" : "<p>No examiner has recorded a decision on this latent.</p>");
    return WHORL_OK;
}
