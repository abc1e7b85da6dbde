package dev.trunkline;

import dev.trunkline.internal.check.Checks;
import dev.trunkline.internal.schedule.StoredSchedule;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A schedule, as it was when it was read. */
public final class Schedule {
    private final StoredSchedule stored;

    Schedule(StoredSchedule stored) {
        this.stored = stored;
    }

    /** The name that it was declared with. */
    public String name() {
        return stored.name();
    }

    /** The queue that it sends to. */
    public String queue() {
        return stored.queue();
    }

    /** In words, such as {@code 0 3 * * MON in Europe/London} or {@code every PT5M}. */
    public String timing() {
        return stored.timingInWords();
    }

    /** Its rule for occurrences that were missed. */
    public MissedRuns missedRuns() {
        return stored.missedRuns();
    }

    /** The last occurrence that it sent a message for. */
    public Optional<Instant> lastRun() {
        return Optional.ofNullable(stored.lastAt());
    }

    /** Its next occurrences. */
    public List<Instant> nextRuns(int count) {
        return Stream.iterate(stored.nextAt(), stored.recurrence()::after)
                .limit(Checks.positive("count", count))
                .toList();
    }

    @Override
    public String toString() {
        return name() + " (" + timing() + ")";
    }
}
