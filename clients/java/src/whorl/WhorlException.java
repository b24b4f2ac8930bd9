package whorl;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;

/** The server refused a request. Any other IOException means that there was no proper answer. */
public final class WhorlException extends IOException {
    private static final long serialVersionUID = 1;

    private final int status;
    private final String code;
    private final Duration retryAfter;

    WhorlException(int status, String code, String message, Duration retryAfter) {
        super(message);
        this.status = status;
        this.code = code;
        this.retryAfter = retryAfter;
    }

    /** The HTTP status. It is 200 for a file that an enrolment skipped. */
    public int status() {
        return status;
    }

    /** A stable name, such as "poor_print"; or "http" if the answer was not Whorl's own. */
    public String code() {
        return code;
    }

    /** How long to wait, if the server is busy. */
    public Optional<Duration> retryAfter() {
        return Optional.ofNullable(retryAfter);
    }
}
