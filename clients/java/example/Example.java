import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import whorl.EnrollOptions;
import whorl.Probe;
import whorl.SearchOptions;
import whorl.Upload;
import whorl.WhorlClient;
import whorl.WhorlException;

/** Enrols a print and searches for a mark. The server's token is in WHORL_TOKEN. */
public class Example {
    public static void main(String[] args) throws IOException, InterruptedException {
        if (args.length != 4) {
            System.err.println("Usage: Example URL ID PRINT MARK");
            System.exit(2);
        }
        var whorl = new WhorlClient(URI.create(args[0]), System.getenv("WHORL_TOKEN"));
        try {
            var stored = whorl.enroll(Upload.of(Path.of(args[2])), EnrollOptions.id(args[1]));
            System.out.println(stored.id() + ": " + stored.outcome());

            var mark = Probe.of(Upload.of(Path.of(args[3]))).latent();
            for (var each : whorl.search(mark, SearchOptions.DEFAULT.top(3)).candidates()) {
                System.out.println(each.rank() + " " + each.id() + " " + each.decision());
            }
        } catch (WhorlException refusal) {
            System.err.println(refusal.code() + ": " + refusal.getMessage());
            System.exit(1);
        }
    }
}
