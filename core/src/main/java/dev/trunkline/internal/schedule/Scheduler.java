package dev.trunkline.internal.schedule;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.trunkline.MissedRuns;
import dev.trunkline.TrunklineException;
import dev.trunkline.internal.Database;
import dev.trunkline.internal.Envelope;
import dev.trunkline.internal.Loop;
import dev.trunkline.internal.Pending;
import dev.trunkline.internal.Sql;
import dev.trunkline.internal.Text;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Declares schedules, and fires those of every process, if this role may. There is no leader: the row decides. */
public final class Scheduler implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Scheduler.class);
    private static final Duration LOOK_EVERY = Duration.ofSeconds(5);

    private final Database database;
    private final Loop loop = new Loop("scheduler", "fire its schedules", this::step);
    private final Semaphore declared = new Semaphore(0);

    public Scheduler(Database database) {
        this.database = database;
        if (database.mayExecute("_fire_schedule")) {
            loop.start();
        }
    }

    /** Creates the schedule, or changes what differs. */
    public StoredSchedule declare(String name, Recurrence times, MissedRuns missedRuns, Pending message) {
        Instant now = database.value(new Sql("select clock_timestamp()"), OffsetDateTime.class)
                .toInstant();
        Envelope envelope = message.envelope();
        var declare = new Sql(
                "select trunkline._declare_schedule(?, ?, ?, ?, ?::interval, ?, ?::timestamptz, ?::jsonb, ?::jsonb, ?, ?, ?)",
                Text.requireStorable("the schedule's name", name),
                message.queue(),
                times instanceof CronTimes cron ? cron.expression() : null,
                times instanceof CronTimes cron ? cron.zone().getId() : null,
                times instanceof Recurrence.Every every ? every.interval() : null,
                missedRuns.name().toLowerCase(Locale.ROOT),
                times.after(now),
                message.body(),
                envelope.headers(),
                envelope.timing().priority(),
                envelope.key(),
                envelope.uniqueKey());
        StoredSchedule stored = database.list(declare.then(find(name, null)), StoredSchedule::read)
                .get(0);
        LOG.info(
                "Schedule {} runs {}, next at {}",
                name,
                stored.timingInWords(),
                Stream.iterate(stored.nextAt(), times::after).limit(3).toList());
        declared.release();
        return stored;
    }

    public List<StoredSchedule> list() {
        return database.list(find(null, null), StoredSchedule::read);
    }

    private static Sql find(@Nullable String name, @Nullable Duration dueWithin) {
        return new Sql("select * from trunkline._schedules(?, ?::interval)", name, dueWithin);
    }

    private void step() throws InterruptedException {
        declared.drainPermits();
        Duration pause = LOOK_EVERY;
        RuntimeException fault = null;
        for (StoredSchedule schedule :
                database.callBriefly(connection -> find(null, LOOK_EVERY).commit(connection, StoredSchedule::read))) {
            Duration untilDue = Duration.between(schedule.now(), schedule.nextAt());
            try {
                if (untilDue.compareTo(Duration.ZERO) <= 0) {
                    fire(schedule);
                }
                pause = Collections.min(List.of(pause, untilDue));
            } catch (RuntimeException e) {
                // Such as a zone that only a newer JVM knows. The other schedules must still fire.
                fault = new TrunklineException("schedule " + schedule.name() + ": " + e.getMessage(), e);
            }
        }
        if (fault != null) {
            throw fault;
        }
        declared.tryAcquire(pause.isNegative() ? 0 : pause.toMillis() + 1, MILLISECONDS);
    }

    private void fire(StoredSchedule schedule) {
        StoredSchedule.Firing firing = schedule.firing();
        var fire = new Sql(
                "select trunkline._fire_schedule(?, ?::timestamptz, ?, ?, ?::interval, ?, ?::timestamptz)",
                schedule.name(),
                schedule.nextAt(),
                schedule.cron(),
                schedule.zone(),
                schedule.every(),
                firing.occurrences().stream().map(Instant::toString).toArray(String[]::new),
                firing.nextAt());
        database.callBriefly(connection -> fire.commit(connection, row -> true));
    }

    @Override
    public void close() {
        loop.close();
    }
}
