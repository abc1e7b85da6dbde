package dev.trunkline.cli;

import static java.util.Objects.requireNonNull;

import dev.trunkline.internal.Checks;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.TypeConversionException;

/** Durations as people type them: 500ms, 30s, 1.5m, 1h30m, 7d. */
final class Durations {
    private static final Pattern PART = Pattern.compile("\\G *(\\d+(?:\\.\\d+)?) *(ms|s|m|h|d)");
    private static final Map<String, Long> MILLIS =
            Map.of("ms", 1L, "s", 1_000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);

    private Durations() {}

    static Duration parse(String text) {
        if (text.equals("0")) {
            return Duration.ZERO;
        }
        BigDecimal millis = BigDecimal.ZERO;
        int end = 0;
        for (Matcher part = PART.matcher(text); part.find(); end = part.end()) {
            long unit = requireNonNull(MILLIS.get(part.group(2)));
            millis = millis.add(new BigDecimal(part.group(1)).multiply(BigDecimal.valueOf(unit)));
        }
        if (end == 0 || end < text.length()) {
            throw new TypeConversionException(
                    "'" + text + "' is " + (text.startsWith("-") ? "negative" : "not a duration")
                            + ". Give a number with ms, s, m, h or d, such as 30s, 5m or 1h30m.");
        }
        if (millis.compareTo(BigDecimal.valueOf(Checks.LONGEST.toMillis())) > 0) {
            throw new TypeConversionException("'" + text + "' is too long. Give a time under 100 years.");
        }
        return Duration.ofMillis(millis.longValue());
    }

    /** The two largest units, which is as exact as a person wants an age. */
    static String format(Duration duration) {
        if (duration.toDays() > 0) {
            return duration.toDays() + "d" + duration.toHoursPart() + "h";
        }
        if (duration.toHours() > 0) {
            return duration.toHours() + "h" + duration.toMinutesPart() + "m";
        }
        return (duration.toMinutes() > 0 ? duration.toMinutes() + "m" : "") + duration.toSecondsPart() + "s";
    }
}
