package dev.trunkline.internal.schedule;

import static java.util.Objects.requireNonNull;

import dev.trunkline.MissedRuns;
import dev.trunkline.internal.db.Sql;
import dev.trunkline.internal.store.ScheduleTiming;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A schedule's row, and the database's clock as it was read. */
public record StoredSchedule(
        String name,
        String queue,
        ScheduleTiming timing,
        MissedRuns missedRuns,
        Instant nextAt,
        @Nullable Instant lastAt,
        Instant now) {
    private static final Duration LATE = Duration.ofMinutes(1);
    private static final int MAX_SENDS_AT_ONCE = 100;

    /** The occurrences to send for, and the schedule's next time after that. */
    record Firing(List<Instant> occurrences, Instant nextAt) {}

    static StoredSchedule read(ResultSet row) throws SQLException {
        Long everyMicros = row.getObject("every_micros", Long.class);
        return new StoredSchedule(
                row.getString("name"),
                row.getString("queue"),
                new ScheduleTiming(
                        row.getString("cron"),
                        row.getString("zone"),
                        everyMicros == null ? null : Duration.of(everyMicros, ChronoUnit.MICROS)),
                MissedRuns.valueOf(row.getString("missed").toUpperCase(Locale.ROOT)),
                Sql.instant(row, "next_at"),
                row.getObject("last_at") == null ? null : Sql.instant(row, "last_at"),
                Sql.instant(row, "now"));
    }

    public Recurrence recurrence() {
        return timing.every() != null
                ? new Recurrence.Every(timing.every())
                : new CronTimes(requireNonNull(timing.cron()), ZoneId.of(requireNonNull(timing.zone())));
    }

    public String timingInWords() {
        return timing.every() != null ? "every " + timing.every() : timing.cron() + " in " + timing.zone();
    }

    /** For a schedule that is due. */
    Firing firing() {
        Recurrence times = recurrence();
        Instant next = nextAt;
        if (missedRuns == MissedRuns.SKIP && next.isBefore(now.minus(LATE))) {
            next = times.firstAfter(now.minus(LATE), next);
        }
        List<Instant> occurrences = new ArrayList<>();
        int most = missedRuns == MissedRuns.ALL ? MAX_SENDS_AT_ONCE : 1;
        while (!next.isAfter(now) && occurrences.size() < most) {
            occurrences.add(next);
            next = missedRuns == MissedRuns.ALL ? times.after(next) : times.firstAfter(now, next);
        }
        return new Firing(occurrences, next);
    }
}
