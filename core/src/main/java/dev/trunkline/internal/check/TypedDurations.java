package dev.trunkline.internal.check;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as people type them: 500ms, 30s, 1.5m, 1h30m, 7 days. */
public final class TypedDurations {
    private static final Pattern PART = Pattern.compile("\\G *(\\d+(?:\\.\\d+)?) *([a-z]+)");
    private static final Map<String, Duration> UNITS = Map.of(
            "ms|milliseconds?", Duration.ofMillis(1),
            "s|secs?|seconds?", Duration.ofSeconds(1),
            "m|mins?|minutes?", Duration.ofMinutes(1),
            "h|hrs?|hours?", Duration.ofHours(1),
            "d|days?", Duration.ofDays(1),
            "w|weeks?", Duration.ofDays(7));

    private TypedDurations() {}

    public static Duration parse(String text) {
        if (text.equals("0")) {
            return Duration.ZERO;
        }
        BigDecimal millis = BigDecimal.ZERO;
        int end = 0;
        for (Matcher part = PART.matcher(text); part.find(); end = part.end()) {
            String name = part.group(2);
            Duration unit = UNITS.entrySet().stream()
                    .filter(known -> name.matches(known.getKey()))
                    .findAny()
                    .orElseThrow(() -> refusal(text))
                    .getValue();
            millis = millis.add(new BigDecimal(part.group(1)).multiply(BigDecimal.valueOf(unit.toMillis())));
        }
        if (end == 0 || end < text.length()) {
            throw refusal(text);
        }
        if (millis.compareTo(BigDecimal.valueOf(Checks.LONGEST.toMillis())) > 0) {
            throw new IllegalArgumentException("'" + text + "' is too long. Give a time from 0 to 100 years.");
        }
        return Duration.ofMillis(millis.longValue());
    }

    private static IllegalArgumentException refusal(String text) {
        return new IllegalArgumentException(
                "'" + text + "' is " + (text.startsWith("-") ? "negative" : "not a duration")
                        + ". Give a number with ms, s, m, h, d or w, such as 30s, 5m or 1h30m.");
    }

    /** As it would be typed, with nothing left out. */
    public static String exact(Duration duration) {
        String rest =
                duration.minusDays(duration.toDays()).toString().substring(2).toLowerCase(Locale.ROOT);
        return duration.toDays() == 0 ? rest : duration.toDays() + "d" + (rest.equals("0s") ? "" : rest);
    }
}
