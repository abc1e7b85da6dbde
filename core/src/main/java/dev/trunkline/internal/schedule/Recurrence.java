package dev.trunkline.internal.schedule;

import dev.trunkline.internal.check.Checks;
import dev.trunkline.internal.store.ScheduleTiming;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** The times at which a schedule sends. */
public sealed interface Recurrence permits CronTimes, Recurrence.Every {
    /** The occurrence after this one. */
    Instant after(Instant occurrence);

    /** The first occurrence after {@code time}, given an earlier one. */
    Instant firstAfter(Instant time, Instant earlierOccurrence);

    /** As it is stored. */
    ScheduleTiming timing();

    /** A fixed interval, counted from occurrence to occurrence so that it does not drift. */
    record Every(Duration interval) implements Recurrence {
        public Every {
            if (Checks.positive("the interval", interval).toSeconds() < 1) {
                throw new IllegalArgumentException("the interval is " + interval + ". Give 1 second or more.");
            }
            interval = interval.truncatedTo(ChronoUnit.MILLIS);
        }

        @Override
        public ScheduleTiming timing() {
            return new ScheduleTiming(null, null, interval);
        }

        @Override
        public Instant after(Instant occurrence) {
            return occurrence.plus(interval);
        }

        @Override
        public Instant firstAfter(Instant time, Instant earlierOccurrence) {
            return earlierOccurrence.plus(interval.multipliedBy(
                    Duration.between(earlierOccurrence, time).dividedBy(interval) + 1));
        }
    }
}
