package dev.trunkline.internal;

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
