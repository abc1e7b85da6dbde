package dev.trunkline.cli.text;

import dev.trunkline.internal.check.TypedDurations;
import java.time.Duration;
import picocli.CommandLine.TypeConversionException;

/** Durations in arguments and tables. */
public final class Durations {
    private Durations() {}

    public static Duration parse(String text) {
        try {
            return TypedDurations.parse(text);
        } catch (IllegalArgumentException refusal) {
            throw new TypeConversionException(refusal.getMessage());
        }
    }

    /** The two largest units, which is as exact as a person wants an age. */
    public static String format(Duration duration) {
        if (duration.toDays() > 0) {
            return duration.toDays() + "d" + duration.toHoursPart() + "h";
        }
        if (duration.toHours() > 0) {
            return duration.toHours() + "h" + duration.toMinutesPart() + "m";
        }
        return (duration.toMinutes() > 0 ? duration.toMinutes() + "m" : "") + duration.toSecondsPart() + "s";
    }
}
