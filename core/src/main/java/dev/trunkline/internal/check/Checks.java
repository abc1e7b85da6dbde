package dev.trunkline.internal.check;

import java.time.Duration;

/** Checks of arguments, each of which returns what it has checked. */
public final class Checks {
    /** A hundred years, leap days included, as {@code _longest()} in SQL. It fits into a {@code long} of nanoseconds. */
    public static final Duration LONGEST = Duration.ofDays(36_525);

    private Checks() {}

    public static int positive(String what, int count) {
        if (count < 1) {
            throw new IllegalArgumentException(what + " is " + count + ". Give 1 or more.");
        }
        return count;
    }

    public static Duration positive(String what, Duration duration) {
        if (duration.isZero()) {
            throw new IllegalArgumentException(what + " is zero. Give a longer time.");
        }
        return notNegative(what, duration);
    }

    public static Duration notNegative(String what, Duration duration) {
        if (duration.isNegative() || duration.compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException(what + " is " + (duration.isNegative() ? "negative" : "too long") + ": "
                    + duration + ". Give a time from 0 to 100 years.");
        }
        return duration;
    }
}
