package whorl;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads JSON into records, since the standard library has no reader. */
final class Json {
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?([eE][-+]?\\d+)?");
    private static final int MAX_DEPTH = 64;

    private final String text;
    private int at;

    private Json(String text) {
        this.text = text;
    }

    /**
     * A record's component takes the member of its name in snake case. Other members are passed
     * over, so that a newer server can add some.
     *
     * @throws IllegalArgumentException if the text is not JSON, or does not fit the type
     */
    static <T> T read(String text, Class<T> type) {
        Json reader = new Json(text);
        try {
            Object value = reader.value(0);
            reader.skipBlanks();
            if (value == null || reader.at != text.length()) {
                throw reader.fault();
            }
            return type.cast(bind(value, type));
        } catch (IndexOutOfBoundsException | ClassCastException | ReflectiveOperationException e) {
            throw new IllegalArgumentException("not the JSON of a " + type.getSimpleName(), e);
        }
    }

    private static Object bind(Object value, Type type) throws ReflectiveOperationException {
        if (type instanceof ParameterizedType list && list.getRawType() == List.class) {
            List<Object> items = new ArrayList<>();
            for (Object item : value == null ? List.of() : (List<?>) value) {
                items.add(bind(item, list.getActualTypeArguments()[0]));
            }
            return List.copyOf(items);
        }
        if (value == null || !(type instanceof Class<?> kind)) {
            return value;
        }
        if (kind == int.class || kind == Integer.class) {
            return ((Number) value).intValue();
        }
        if (kind == double.class) {
            return ((Number) value).doubleValue();
        }
        if (kind == Instant.class) {
            return Instant.parse((String) value);
        }
        return kind.isRecord() ? bindRecord((Map<?, ?>) value, kind) : value;
    }

    private static Object bindRecord(Map<?, ?> members, Class<?> kind)
            throws ReflectiveOperationException {
        RecordComponent[] parts = kind.getRecordComponents();
        Object[] values = new Object[parts.length];
        for (int i = 0; i < parts.length; i++) {
            values[i] = bind(members.get(memberName(parts[i])), parts[i].getGenericType());
        }
        var types = Arrays.stream(parts).map(RecordComponent::getType).toArray(Class<?>[]::new);
        var constructor = kind.getDeclaredConstructor(types);
        constructor.setAccessible(true);
        return constructor.newInstance(values);
    }

    private static String memberName(RecordComponent part) {
        String name = part.getName().replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT);
        return name.equals("case_id") ? "case" : name; // which is a keyword
    }

    private Object value(int depth) {
        if (depth > MAX_DEPTH) {
            throw fault();
        } else if (take("{")) {
            Map<String, Object> members = new LinkedHashMap<>();
            for (boolean first = true; hasMore("}", first); first = false) {
                expect("\"");
                String name = string();
                expect(":");
                members.put(name, value(depth + 1));
            }
            return members;
        } else if (take("[")) {
            List<Object> items = new ArrayList<>();
            while (hasMore("]", items.isEmpty())) {
                items.add(value(depth + 1));
            }
            return items;
        } else if (take("\"")) {
            return string();
        } else if (take("true")) {
            return true;
        } else if (take("false")) {
            return false;
        }
        return take("null") ? null : number();
    }

    private boolean hasMore(String closing, boolean first) {
        if (take(closing)) {
            return false;
        }
        if (!first) {
            expect(",");
        }
        return true;
    }

    private Number number() {
        Matcher found = NUMBER.matcher(text).region(at, text.length());
        if (!found.lookingAt()) {
            throw fault();
        }
        at = found.end();
        if (found.group(1) == null && found.group(2) == null) {
            return Long.valueOf(found.group());
        }
        return Double.valueOf(found.group());
    }

    private String string() {
        StringBuilder result = new StringBuilder();
        for (char next; (next = text.charAt(at++)) != '"'; ) {
            result.append(next == '\\' ? escaped() : next);
        }
        return result.toString();
    }

    private char escaped() {
        char letter = text.charAt(at++);
        if (letter != 'u') {
            return "\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(letter));
        }
        at += 4;
        return (char) Integer.parseInt(text, at - 4, at, 16);
    }

    private void skipBlanks() {
        while (at < text.length() && " \t\r\n".indexOf(text.charAt(at)) >= 0) {
            at++;
        }
    }

    private boolean take(String token) {
        skipBlanks();
        boolean found = text.startsWith(token, at);
        at += found ? token.length() : 0;
        return found;
    }

    private void expect(String token) {
        if (!take(token)) {
            throw fault();
        }
    }

    private IllegalArgumentException fault() {
        return new IllegalArgumentException("not JSON, at character " + at);
    }
}
