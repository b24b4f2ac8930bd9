import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintStream;
import java.net.URI;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Locale;
import java.util.concurrent.Callable;
import whorl.*;

/** Makes every call of the client, and prints what test_clients.py expects. */
public class Tour {
    record Gallery(long people, long outdatedPrints) {}

    static final PrintStream OUT = new PrintStream(System.out, true, UTF_8);

    static void say(Object... words) {
        for (Object word : words) {
            OUT.print(word + "|");
        }
        OUT.println();
    }

    static void refused(Callable<?> call) throws Exception {
        try {
            say("accepted", call.call());
        } catch (WhorlException e) {
            say(e.status(), e.code(), e.retryAfter().map(each -> each.toSeconds()).orElse(0L));
        }
    }

    public static void main(String[] args) throws Exception {
        Locale.setDefault(Locale.forLanguageTag("tr-TR"));
        var whorl = new WhorlClient(URI.create(args[0]), System.getenv("WHORL_TOKEN"));
        var known = Upload.of(Path.of(args[2]));
        var mark = new Upload("tür \"1\".xyt", known.content());
        var probe = Probe.of(mark).orientation(0.5).fast();
        String id = "Zoë \"Z\" \\ & + 😀";

        var person = EnrollOptions.id(id).position(2).born(LocalDate.of(1975, 6, 20));
        person = person.fullName("Zoë Li").metadata("a", "b=c").metadata("d", "e");
        var stored = whorl.enroll(known, person.ifTaken(EnrollOptions.IfTaken.ADD));
        say(stored.id(), stored.outcome(), stored.prints());
        var listed = whorl.people("zoë & li").get(0);
        say(listed.metadata().get("a"), listed.metadata().get("born"), whorl.people(null).size());

        var options = SearchOptions.DEFAULT.top(2).positions(2, 3).fpir(1e-5).exhaustive();
        var best = whorl.search(probe, options).candidates().get(0);
        long hundredths = Math.round(100 * best.score());
        say(best.id(), best.isHit() ? "hit" : "no-hit", hundredths, best.pairedMinutiae().size());
        say(whorl.verify(probe, known).decision(), whorl.verify(probe, best.print()).decision());
        say(new String(whorl.extract(probe, "iso"), 0, 3, UTF_8));
        say(whorl.report(probe, options).contains("Zoë") ? "named" : "unnamed");

        say(whorl.addLatent(probe, "2031/114 ü", "door").revision());
        var hit = whorl.hits("2031/114 ü").get(0);
        say(hit.caseId(), hit.id(), hit.name().substring(0, 3), hit.print() - best.print());

        var reader = new WhorlClient(URI.create(args[0]), null).signIn("Ola", args[3]);
        say(reader.get("gallery", Fields.NONE, Gallery.class).outdatedPrints());
        refused(() -> reader.remove(id, null));
        var letter = new Upload("letter.png", "Dear examiner".getBytes(UTF_8));
        refused(() -> whorl.enroll(letter, EnrollOptions.id("x")));
        refused(() -> whorl.search(probe, options.top(0)));
        refused(() -> new WhorlClient(URI.create(args[1]), "token").people(null));
        say(whorl.remove(id, "court order").prints());
    }
}
