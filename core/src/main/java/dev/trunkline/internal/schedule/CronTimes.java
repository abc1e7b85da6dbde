package dev.trunkline.internal.schedule;

import static java.util.Objects.requireNonNull;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import dev.trunkline.internal.check.Text;
import dev.trunkline.internal.store.ScheduleTiming;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;

/**
 * A cron expression in a time zone. The library is asked only about local times, since on its own it drops a daily run
 * on the day when the clocks go forward.
 */
public final class CronTimes implements Recurrence {
    private static final CronParser PARSER = new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX));
    private static final int MAX_LENGTH = 500;

    private final String expression;
    private final ZoneId zone;
    private final ExecutionTime times;
    private final boolean aroundTheClock;

    public CronTimes(String expression, ZoneId zone) {
        this.expression = expression.strip().replaceAll("\\s+", " ");
        this.zone = requireNonNull(zone, "zone");
        if (expression.length() > MAX_LENGTH) {
            throw refusal("it is over " + MAX_LENGTH + " characters long");
        }
        try {
            times = ExecutionTime.forCron(PARSER.parse(this.expression).validate());
        } catch (RuntimeException e) {
            throw refusal(String.valueOf(e.getMessage()));
        }
        aroundTheClock = this.expression.matches("\\S+ (\\*|\\*/1|0-23) .*");
        nextLocal(LocalDateTime.of(2000, 1, 1, 0, 0));
    }

    @Override
    public ScheduleTiming timing() {
        return new ScheduleTiming(expression, zone.getId(), null);
    }

    @Override
    public Instant after(Instant time) {
        return aroundTheClock ? nextInRealTime(time) : nextByTheWallClock(time);
    }

    @Override
    public Instant firstAfter(Instant time, Instant earlierOccurrence) {
        return after(time);
    }

    /** A time that the clocks skip runs as they jump, and one that they repeat runs the first time. */
    private Instant nextByTheWallClock(Instant time) {
        LocalDateTime local = LocalDateTime.ofInstant(time, zone);
        while (true) {
            local = nextLocal(local);
            ZoneOffsetTransition change = zone.getRules().getTransition(local);
            Instant next = change != null && change.isGap()
                    ? change.getInstant()
                    : local.atZone(zone).toInstant();
            if (next.isAfter(time)) {
                return next;
            }
        }
    }

    /** What runs in every hour also runs in one that is repeated. */
    private Instant nextInRealTime(Instant time) {
        Instant from = time;
        ZoneOffset offset = zone.getRules().getOffset(time);
        ZoneOffsetTransition change = zone.getRules().nextTransition(time);
        while (true) {
            Instant next = nextLocal(LocalDateTime.ofInstant(from, offset)).toInstant(offset);
            if (change == null || next.isBefore(change.getInstant())) {
                return next;
            }
            from = change.getInstant().minusSeconds(1);
            offset = change.getOffsetAfter();
            change = zone.getRules().nextTransition(change.getInstant());
        }
    }

    private LocalDateTime nextLocal(LocalDateTime after) {
        return times.nextExecution(after.truncatedTo(ChronoUnit.MINUTES).atZone(ZoneOffset.UTC))
                .orElseThrow(() -> refusal("no date ever matches it"))
                .toLocalDateTime();
    }

    private IllegalArgumentException refusal(String reason) {
        return new IllegalArgumentException(
                "\"" + Text.cleaned(expression, 80) + "\" is not a cron expression that can run: " + reason
                        + ". Give five fields (minute, hour, day, month, weekday), such as \"0 3 * * MON\".");
    }
}
