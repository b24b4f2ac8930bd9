package whorl;

import java.time.Instant;
import java.util.List;
import java.util.Map;

/** The server's answers. openapi.json describes each component, under its name in snake case. */
public final class Results {
    private Results() {}

    /** In its own image's pixels. The angle is in degrees, counter-clockwise. */
    public record Minutia(double x, double y, double angle, String type) {}

    public record Pair(Minutia probe, Minutia print) {}

    /** A lead for an examiner, not an identification. */
    public record Candidate(
            int rank,
            String id,
            int position,
            long print,
            double score,
            double fmr,
            double fpir,
            String decision,
            double rotation,
            boolean mirrored,
            List<Pair> pairedMinutiae) {
        public boolean isHit() {
            return decision.equals("hit");
        }
    }

    public record SearchedProbe(String sha256, int quality, List<String> notes) {}

    /** The candidates are best first. */
    public record Search(long searched, SearchedProbe probe, List<Candidate> candidates) {}

    public record Match(
            String decision,
            double score,
            double fmr,
            double rotation,
            boolean mirrored,
            List<Pair> pairedMinutiae,
            List<String> notes) {
        public boolean isMatch() {
            return decision.equals("match");
        }
    }

    /** The outcome is "enrolled", "replaced" or "already_there", which has no quality. */
    public record Enrolment(
            String id, String outcome, int prints, Integer quality, List<String> notes) {}

    public record StoredPrint(long print, long record, int position, Instant enrolled) {}

    public record Person(
            String id, String collection, Map<String, String> metadata, List<StoredPrint> prints) {}

    public record Removal(long records, long prints) {}

    public record KeptLatent(long latent, int revision, boolean changed) {}

    /** An unsolved latent and a person's best print, which is null if it has been erased. */
    public record Hit(
            long hit,
            long latent,
            String caseId,
            String exhibit,
            String name,
            String id,
            int position,
            Long print,
            double score,
            double fpir,
            Instant found) {}
}
