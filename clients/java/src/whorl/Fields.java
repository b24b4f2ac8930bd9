package whorl;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A request's fields, by their names in openapi.json. It is immutable. */
public final class Fields {
    public static final Fields NONE = new Fields(List.of());

    private final List<Map.Entry<String, Object>> entries;

    private Fields(List<Map.Entry<String, Object>> entries) {
        this.entries = entries;
    }

    /** These and one more: a text, a number, a boolean or an Upload. Null adds nothing. */
    public Fields with(String name, Object value) {
        return value == null ? this : with(new Fields(List.of(Map.entry(name, value))));
    }

    public Fields with(Fields others) {
        return new Fields(Stream.concat(entries.stream(), others.entries.stream()).toList());
    }

    /** As {@link #with(String, Object)}, but in place of any field of that name. */
    Fields replacing(String name, Object value) {
        var others = entries.stream().filter(each -> !each.getKey().equals(name));
        return new Fields(others.toList()).with(name, value);
    }

    String query() {
        return entries.stream()
                .map(each -> encode(each.getKey()) + "=" + encode(each.getValue().toString()))
                .collect(Collectors.joining("&", entries.isEmpty() ? "" : "?", ""));
    }

    HttpRequest.Builder post(HttpRequest.Builder request) {
        if (entries.isEmpty()) {
            return request.POST(HttpRequest.BodyPublishers.noBody());
        }
        String boundary = UUID.randomUUID().toString();
        List<HttpRequest.BodyPublisher> parts = new ArrayList<>();
        for (var each : entries) {
            String head = "--" + boundary + "\r\nContent-Disposition: form-data; name=";
            head += quote(each.getKey());
            if (each.getValue() instanceof Upload file) {
                parts.add(text(head + "; filename=" + quote(file.name()) + "\r\n\r\n"));
                parts.add(HttpRequest.BodyPublishers.ofByteArray(file.content()));
            } else {
                parts.add(text(head + "\r\n\r\n" + each.getValue()));
            }
            parts.add(text("\r\n"));
        }
        parts.add(text("--" + boundary + "--\r\n"));
        var body = parts.toArray(HttpRequest.BodyPublisher[]::new);
        return request.header("Content-Type", "multipart/form-data; boundary=" + boundary)
                .POST(HttpRequest.BodyPublishers.concat(body));
    }

    private static HttpRequest.BodyPublisher text(String text) {
        return HttpRequest.BodyPublishers.ofString(text, UTF_8);
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8);
    }

    /** As browsers do it. */
    private static String quote(String name) {
        return '"' + name.replace("\"", "%22").replace("\r", "%0D").replace("\n", "%0A") + '"';
    }
}
