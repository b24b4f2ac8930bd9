package whorl;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import whorl.Results.Enrolment;
import whorl.Results.Hit;
import whorl.Results.KeptLatent;
import whorl.Results.Match;
import whorl.Results.Person;
import whorl.Results.Removal;
import whorl.Results.Search;

/**
 * A client of `whorl serve`, which any number of threads may share.
 *
 * <p>A refusal is a {@link WhorlException}. A call waits as long as the work takes, and
 * interrupting its thread ends it.
 */
public final class WhorlClient {
    private record Fault(String code, String message) {}

    private record Failure(Fault error) {}

    private record Skips(List<Failure> results) {}

    private record Enrolments(List<Enrolment> results) {}

    private record People(List<Person> people, String next) {}

    private record Hits(List<Hit> hits, Long next) {}

    private record Session(String secret) {}

    private final URI server;
    private final String token;
    private final HttpClient http;

    /** The server is an address such as https://whorl.example:8470/. */
    public WhorlClient(URI server, String token) {
        this(server, token, HttpClient.newBuilder().connectTimeout(Duration.ofSeconds(30)).build());
    }

    /** With an HttpClient of your own, such as one that trusts a private certificate. */
    public WhorlClient(URI server, String token, HttpClient http) {
        this.server = server;
        this.token = token;
        this.http = http;
    }

    /** A client that acts as this user until the session ends. This one needs no token. */
    public WhorlClient signIn(String name, String password)
            throws IOException, InterruptedException {
        Fields fields = Fields.NONE.with("name", name).with("password", password);
        return new WhorlClient(server, post("sign-in", fields, Session.class).secret(), http);
    }

    /** Stores a file as a record of a person, or throws why it cannot. Repeating it is harmless. */
    public Enrolment enroll(Upload file, EnrollOptions options)
            throws IOException, InterruptedException {
        byte[] answer = post("enroll", options.fields().with("file", file));
        Fault fault = read(answer, Skips.class).results().get(0).error();
        if (fault != null) {
            throw new WhorlException(200, fault.code(), fault.message(), null);
        }
        return read(answer, Enrolments.class).results().get(0);
    }

    public Search search(Probe probe, SearchOptions options)
            throws IOException, InterruptedException {
        return post("search", probe.fields().with(options.fields()), Search.class);
    }

    /** Searches, and gives the report on that as one HTML page. */
    public String report(Probe probe, SearchOptions options)
            throws IOException, InterruptedException {
        return new String(post("report", probe.fields().with(options.fields())), UTF_8);
    }

    public Match verify(Probe probe, Upload known) throws IOException, InterruptedException {
        return post("verify", probe.fields().with("against", known), Match.class);
    }

    /** Against an enrolled print, by its number. */
    public Match verify(Probe probe, long print) throws IOException, InterruptedException {
        return post("verify", probe.fields().with("against_print", print), Match.class);
    }

    /** The template, in a format such as "iso", "ansi" or "an2". */
    public byte[] extract(Probe probe, String format) throws IOException, InterruptedException {
        return post("extract", probe.fields().with("to", format));
    }

    /** Those with these words in their id, name or date of birth; or everyone, for null. */
    public List<Person> people(String words) throws IOException, InterruptedException {
        List<Person> all = new ArrayList<>();
        String after = null;
        do {
            Fields fields = Fields.NONE.with("q", words).with("after", after);
            People page = get("people", fields, People.class);
            all.addAll(page.people());
            after = page.next();
        } while (after != null);
        return all;
    }

    /** Erases a person. The reason is logged for good, so it must not name them. */
    public Removal remove(String id, String reason) throws IOException, InterruptedException {
        return post("remove", Fields.NONE.with("id", id).with("reason", reason), Removal.class);
    }

    /** Keeps a mark, named after its file, to be searched against every print from now on. */
    public KeptLatent addLatent(Probe mark, String caseId, String exhibit)
            throws IOException, InterruptedException {
        Fields fields = mark.fields().with("case", caseId).with("exhibit", exhibit);
        return post("latents", fields, KeptLatent.class);
    }

    /** The hits that wait for an examiner, oldest first: in one case, or in all for null. */
    public List<Hit> hits(String caseId) throws IOException, InterruptedException {
        List<Hit> all = new ArrayList<>();
        Long after = null;
        do {
            Fields fields = Fields.NONE.with("case", caseId).with("after", after);
            Hits page = get("hits", fields, Hits.class);
            all.addAll(page.hits());
            after = page.next();
        } while (after != null);
        return all;
    }

    /** Any route, such as "cases/7", read into a Map or a record of your own. */
    public <T> T get(String route, Fields fields, Class<T> type)
            throws IOException, InterruptedException {
        return read(get(route, fields), type);
    }

    public <T> T post(String route, Fields fields, Class<T> type)
            throws IOException, InterruptedException {
        return read(post(route, fields), type);
    }

    /** The same for an answer that is a file. */
    public byte[] get(String route, Fields fields) throws IOException, InterruptedException {
        return send(request(route + fields.query()));
    }

    public byte[] post(String route, Fields fields) throws IOException, InterruptedException {
        return send(fields.post(request(route)));
    }

    private HttpRequest.Builder request(String route) {
        URI address = URI.create(server.toString().replaceAll("/+$", "") + "/api/v1/" + route);
        var request = HttpRequest.newBuilder(address).version(HttpClient.Version.HTTP_1_1);
        return token == null ? request : request.header("Authorization", "Bearer " + token);
    }

    private byte[] send(HttpRequest.Builder request) throws IOException, InterruptedException {
        var response = http.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
        if (response.statusCode() == 200) {
            return response.body();
        }
        Duration wait =
                response.headers()
                        .firstValue("Retry-After")
                        .filter(seconds -> seconds.matches("\\d{1,9}"))
                        .map(seconds -> Duration.ofSeconds(Long.parseLong(seconds)))
                        .orElse(null);
        Fault fault = faultOf(response);
        throw new WhorlException(response.statusCode(), fault.code(), fault.message(), wait);
    }

    /** A proxy's refusal has a body of its own. */
    private static Fault faultOf(HttpResponse<byte[]> response) {
        Fault foreign = new Fault("http", "HTTP status " + response.statusCode());
        try {
            Fault fault = read(response.body(), Failure.class).error();
            return fault == null ? foreign : fault;
        } catch (IOException notWhorls) {
            return foreign;
        }
    }

    private static <T> T read(byte[] answer, Class<T> type) throws IOException {
        try {
            return Json.read(new String(answer, UTF_8), type);
        } catch (IllegalArgumentException e) {
            throw new IOException("the answer is not Whorl's: " + e.getMessage(), e);
        }
    }
}
