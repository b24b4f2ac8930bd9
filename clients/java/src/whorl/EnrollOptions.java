package whorl;

import java.time.LocalDate;
import java.util.Locale;

/** Whose a file is. Each method gives a changed copy. */
public record EnrollOptions(Fields fields) {
    /** What to do if the id has other records. */
    public enum IfTaken {
        REFUSE,
        REPLACE,
        ADD
    }

    public static EnrollOptions id(String id) {
        return new EnrollOptions(Fields.NONE.with("id", id));
    }

    /** The ANSI/NIST-ITL finger position, instead of what the file says. */
    public EnrollOptions position(int code) {
        return with("position", code);
    }

    public EnrollOptions collection(String name) {
        return with("collection", name);
    }

    public EnrollOptions fullName(String name) {
        return with("full_name", name);
    }

    public EnrollOptions born(LocalDate date) {
        return with("born", date);
    }

    public EnrollOptions metadata(String key, String value) {
        return new EnrollOptions(fields.with("meta", key + "=" + value));
    }

    public EnrollOptions ifTaken(IfTaken choice) {
        return with("if_taken", choice.name().toLowerCase(Locale.ROOT));
    }

    /** Any other field of the route. */
    public EnrollOptions with(String name, Object value) {
        return new EnrollOptions(fields.replacing(name, value));
    }
}
