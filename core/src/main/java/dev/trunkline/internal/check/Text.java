package dev.trunkline.internal.check;

import static java.nio.charset.StandardCharsets.UTF_8;

/** PostgreSQL's text holds neither NUL nor half a surrogate pair. */
public final class Text {
    private Text() {}

    public static String requireStorable(String what, String text) {
        for (int i = 0; i < text.length(); ) {
            int codePoint = text.codePointAt(i);
            if (!storable(codePoint)) {
                throw new IllegalArgumentException(String.format(
                        "%s holds %s (\\u%04x), which PostgreSQL cannot store. Remove it, or encode the text as Base64.",
                        what, codePoint == 0 ? "a NUL character" : "half a surrogate pair", codePoint));
            }
            i += Character.charCount(codePoint);
        }
        return text;
    }

    /** As {@code _checked_key} in checks.sql. */
    public static String requireKey(String what, String key) {
        int bytes = requireStorable(what, key).getBytes(UTF_8).length;
        if (bytes < 1 || bytes > 1000) {
            throw new IllegalArgumentException(what + " is " + bytes + " bytes long. Give text of 1 to 1000 bytes.");
        }
        return key;
    }

    /** As {@code _checked_topic} in topics.sql. */
    public static String requireTopic(String topic) {
        if (requireStorable("the topic", topic).codePointCount(0, topic.length()) > 255
                || !topic.matches("[^.*#\\p{Cc}]+(\\.[^.*#\\p{Cc}]+)*")) {
            throw new IllegalArgumentException(
                    "\"" + cleaned(topic, 260)
                            + "\" is not a topic. Give up to 255 characters: words with dots between them, such as orders.eu.paid.");
        }
        return topic;
    }

    /** The first {@code maxLength} characters, with the replacement character for each that cannot be stored. */
    public static String cleaned(String text, int maxLength) {
        var cleaned = new StringBuilder();
        text.codePoints().limit(maxLength).forEach(c -> cleaned.appendCodePoint(storable(c) ? c : 0xFFFD));
        return cleaned.toString();
    }

    private static boolean storable(int codePoint) {
        return codePoint != 0 && (codePoint < Character.MIN_SURROGATE || codePoint > Character.MAX_SURROGATE);
    }
}
