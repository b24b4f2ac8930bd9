/* What a search report says of examiners' decisions. */
#include <inttypes.h>

#include "report/search_report.h"
#include "whorl/decisions.h"

typedef struct lister {
    const wh_report_context *context;
    size_t shown;
    size_t others; /* decisions that may be on the mark, but are not known to be */
} lister;

static const char *standing_of(const whorl_decision *decision)
{
    static const char *const STANDINGS[] = {[WHORL_UNVERIFIED] = "not verified",
                                            [WHORL_VERIFIED] = "verified",
                                            [WHORL_DISPUTED] = "disputed"};
    if (!decision->superseded)
        return STANDINGS[decision->standing];
    return decision->standing == WHORL_DISPUTED ? "disputed, then settled" : "superseded";
}

static bool agrees(const whorl_decision *decision, const whorl_opinion *second)
{
    return second->finding.conclusion == decision->opinion.finding.conclusion;
}

static whorl_status list(lister *all, bool (*visit)(void *, const whorl_decision *),
                         whorl_error *error)
{
    const whorl_decision_listing listing = {
        .place = &all->context->place, .visit = visit, .user = all};
    return whorl_decision_list(all->context->gallery, &listing, error);
}

static void write_name(wh_writer *out, const whorl_decision *decision)
{
    const whorl_comparison *compared = &decision->compared;
    wh_write_text(out, "Decision %" PRId64, decision->number);
    if (compared->mark)
        wh_write_text(out, " on %s %" PRId64, compared->latent ? "kept latent" : "mark",
                      compared->mark);
    else if (decision->bearing != WHORL_BEARING_OWN)
        wh_write_text(out, " (its mark was not recorded)");
}

static void write_candidate(wh_writer *out, const whorl_decision *decision)
{
    if (decision->id)
        wh_html_text(out, decision->id);
    else
        wh_write_text(out, "<i>an erased person</i>");
    wh_write_text(out, ", print %" PRId64, decision->compared.print);
}

static bool write_standing(void *user, const whorl_decision *decision)
{
    lister *all = user;
    wh_writer *out = all->context->out;
    const whorl_candidate *chosen = all->context->chosen;
    if (decision->superseded || !chosen || decision->compared.print != chosen->key ||
        decision->bearing == WHORL_BEARING_NONE)
        return true;
    if (decision->bearing != WHORL_BEARING_OWN) {
        all->others++;
        return true;
    }
    wh_write_text(out, "%s<strong>%s, %s.</strong> ", all->shown++ ? "<br>" : "",
                  whorl_conclusion_name(decision->opinion.finding.conclusion),
                  standing_of(decision));
    write_name(out, decision);
    wh_write_text(out, ", by ");
    wh_html_text(out, decision->opinion.examiner);
    if (decision->opinion.settles)
        wh_write_text(out, ", who settled the dispute over decision %" PRId64,
                      decision->opinion.settles);
    for (size_t i = 0; i < decision->verification_count; i++) {
        const whorl_opinion *second = &decision->verifications[i];
        wh_write_text(out, "; ");
        wh_html_text(out, second->examiner);
        wh_write_text(out, agrees(decision, second) ? " agrees" : " disagrees");
    }
    wh_write_text(out, ".");
    return true;
}

/* Whichever candidate the report shows, and even if it only may be on this mark. */
static bool write_dispute(void *user, const whorl_decision *decision)
{
    const lister *all = user;
    wh_writer *out = all->context->out;
    if (!decision->in_dispute || decision->bearing == WHORL_BEARING_NONE)
        return true;
    wh_write_text(out, "<p class='standing dispute'><strong>In dispute.</strong> ");
    write_name(out, decision);
    wh_write_text(out, "%s, about ",
                  decision->bearing == WHORL_BEARING_OVERLAPS ? ", which overlaps this mark" : "");
    write_candidate(out, decision);
    for (size_t i = 0; i <= decision->verification_count; i++) {
        const whorl_opinion *each = i ? &decision->verifications[i - 1] : &decision->opinion;
        wh_write_text(out, i ? "; " : ": ");
        wh_html_text(out, each->examiner);
        wh_write_text(out, " concluded %s", whorl_conclusion_name(each->finding.conclusion));
    }
    wh_write_text(out, ". No third examiner has settled it.</p>\n");
    return true;
}

whorl_status wh_search_report_standing(const wh_report_context *context, whorl_error *error)
{
    wh_writer *out = context->out;
    lister all = {.context = context};
    WH_TRY(list(&all, write_dispute, error));
    if (!context->chosen)
        return WHORL_OK;
    wh_write_text(out, "<p class='standing'>Examiner's conclusion: ");
    WH_TRY(list(&all, write_standing, error));
    wh_write_text(out, "%s", all.shown ? "" : "<strong>none recorded.</strong>");
    if (all.others)
        wh_write_text(out, " Decisions on this image and print that are not known to be on this"
                           " mark are listed at the end.");
    wh_write_text(out, "</p>\n");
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

static void write_decision(wh_writer *out, const whorl_decision *decision)
{
    wh_write_text(out, "<div class='decision'><h3><span>");
    write_name(out, decision);
    wh_write_text(out, " · ");
    write_candidate(out, decision);
    wh_write_text(out, ", position ");
    wh_html_position(out, decision->position);
    if (decision->opinion.settles)
        wh_write_text(out, " · settles decision %" PRId64, decision->opinion.settles);
    if (decision->compared.filed_under)
        wh_write_text(out, " · filed under latent %" PRId64 ", but made on other markup",
                      decision->compared.filed_under);
    wh_write_text(out, "</span><em>%s</em></h3>\n<table>\n", standing_of(decision));
    write_opinion(out, decision->opinion.settles ? "Third examiner" : "Examiner",
                  &decision->opinion);
    for (size_t i = 0; i < decision->verification_count; i++) {
        const whorl_opinion *second = &decision->verifications[i];
        write_opinion(out, agrees(decision, second) ? "Verifier agrees" : "Verifier disagrees",
                      second);
    }
    wh_write_text(out, "</table></div>\n");
}

static bool write_own(void *user, const whorl_decision *decision)
{
    lister *all = user;
    if (decision->bearing == WHORL_BEARING_OWN) {
        all->shown++;
        write_decision(all->context->out, decision);
    }
    return true;
}

static bool write_other(void *user, const whorl_decision *decision)
{
    lister *all = user;
    wh_writer *out = all->context->out;
    if (decision->bearing == WHORL_BEARING_OWN || decision->bearing == WHORL_BEARING_NONE)
        return true;
    if (!all->others++)
        wh_write_text(out, "<h2>Not known to be on this mark</h2>\n<p class='legend lead'>These"
                           " were made on this image, but on a mark that was not recorded, or that"
                           " only overlaps this one. They are no conclusions on it.</p>\n");
    write_decision(out, decision);
    return true;
}

whorl_status wh_search_report_decisions(const wh_report_context *context, whorl_error *error)
{
    lister all = {.context = context};
    wh_write_text(context->out, "<section><h2>Decisions and verifications</h2>\n");
    WH_TRY(list(&all, write_own, error));
    if (!all.shown)
        wh_write_text(context->out, "<p>No examiner has recorded a decision on this mark.</p>\n");
    WH_TRY(list(&all, write_other, error));
    wh_write_text(context->out, "</section>\n");
    return WHORL_OK;
}
