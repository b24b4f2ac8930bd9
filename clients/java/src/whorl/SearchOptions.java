package whorl;

import java.util.Arrays;
import java.util.stream.Collectors;

/** Which prints are searched, and how many are listed. Each method gives a changed copy. */
public record SearchOptions(Fields fields) {
    public static final SearchOptions DEFAULT = new SearchOptions(Fields.NONE);

    public SearchOptions top(int candidates) {
        return with("top", candidates);
    }

    /** Only these ANSI/NIST-ITL finger positions, and prints whose position is unknown. */
    public SearchOptions positions(int... codes) {
        var texts = Arrays.stream(codes).mapToObj(Integer::toString);
        return with("positions", texts.collect(Collectors.joining(",")));
    }

    public SearchOptions collection(String name) {
        return with("collection", name);
    }

    /** The accepted chance of a false hit. */
    public SearchOptions fpir(double rate) {
        return with("fpir", rate);
    }

    /** Score every print, not just a short list. */
    public SearchOptions exhaustive() {
        return with("exhaustive", true);
    }

    private SearchOptions with(String name, Object value) {
        return new SearchOptions(fields.replacing(name, value));
    }
}
