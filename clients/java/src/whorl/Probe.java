package whorl;

/** A print with what is known of it. Each method gives a changed copy. */
public record Probe(Fields fields) {
    public static Probe of(Upload file) {
        return new Probe(Fields.NONE.with("file", file));
    }

    /** It is a scene mark. */
    public Probe latent() {
        return with("latent", true);
    }

    public Probe ppi(double resolution) {
        return with("ppi", resolution);
    }

    /** Which print of a file that holds several, from 1. */
    public Probe print(int number) {
        return with("print", number);
    }

    /** Steps such as "crop:120,80,900,700 channel:green". A crop is the region searched. */
    public Probe adjust(String steps) {
        return with("adjust", steps);
    }

    /** The fingertip points so many degrees left of up. */
    public Probe orientation(double degrees) {
        return with("orientation", degrees);
    }

    /** An examiner's minutiae on the image. */
    public Probe markup(Upload file) {
        return with("markup_file", file);
    }

    /** Extract it sooner, and less well. */
    public Probe fast() {
        return with("fast", true);
    }

    /** Any other field of the route. */
    public Probe with(String name, Object value) {
        return new Probe(fields.replacing(name, value));
    }
}
