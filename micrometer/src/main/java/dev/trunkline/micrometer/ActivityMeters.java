package dev.trunkline.micrometer;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.trunkline.internal.observe.Observer;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;

/** Counts and times what this process does. */
final class ActivityMeters implements Observer {
    /** Jobs take from a millisecond to a day, for which Micrometer's own histogram would need over a hundred buckets. */
    private static final Duration[] BUCKETS = LongStream.of(
                    1,
                    5,
                    10,
                    25,
                    50,
                    100,
                    250,
                    500,
                    1_000,
                    2_500,
                    5_000,
                    10_000,
                    30_000,
                    60_000,
                    300_000,
                    900_000,
                    3_600_000,
                    21_600_000,
                    86_400_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private record Counters(Counter sent, Counter acknowledged, Counter failed, Counter dead, Counter leasesLost) {
        List<Counter> all() {
            return List.of(sent, acknowledged, failed, dead, leasesLost);
        }
    }

    private record Timers(Timer waited, Timer ran) {}

    private final MeterRegistry registry;
    private final Map<String, Counters> counters = new ConcurrentHashMap<>();
    private final Map<String, Timers> timers = new ConcurrentHashMap<>();

    private Set<String> listed = Set.of();

    ActivityMeters(MeterRegistry registry) {
        this.registry = registry;
    }

    /**
     * Shows each queue's counters from zero, without which Prometheus would miss their first rise. Removes the meters of
     * those that were listed before, and are no more: one that is missing for the first time may have just been made.
     */
    synchronized void showOnly(Set<String> queues) {
        queues.forEach(this::countersOf);
        for (String dropped : listed) {
            if (!queues.contains(dropped)) {
                Optional.ofNullable(counters.remove(dropped))
                        .ifPresent(gone -> gone.all().forEach(registry::remove));
                Optional.ofNullable(timers.remove(dropped))
                        .ifPresent(gone -> List.of(gone.waited(), gone.ran()).forEach(registry::remove));
            }
        }
        listed = queues;
    }

    @Override
    public void sent(String queue, int messages) {
        countersOf(queue).sent().increment(messages);
    }

    @Override
    public void started(String queue, long waitedNanos) {
        timersOf(queue).waited().record(waitedNanos, NANOSECONDS);
    }

    @Override
    public void ran(String queue, int messages, long nanos) {
        timersOf(queue).ran().record(nanos, NANOSECONDS);
    }

    @Override
    public void acknowledged(String queue, int messages) {
        countersOf(queue).acknowledged().increment(messages);
    }

    @Override
    public void failed(String queue, int messages) {
        countersOf(queue).failed().increment(messages);
    }

    @Override
    public void dead(String queue, int messages) {
        countersOf(queue).dead().increment(messages);
    }

    @Override
    public void leaseLost(String queue, int messages) {
        countersOf(queue).leasesLost().increment(messages);
    }

    private Counters countersOf(String queue) {
        return counters.computeIfAbsent(queue, this::newCounters);
    }

    private Timers timersOf(String queue) {
        return timers.computeIfAbsent(queue, this::newTimers);
    }

    private Counters newCounters(String queue) {
        return new Counters(
                counter("trunkline.sent", queue, "Messages sent"),
                counter("trunkline.acknowledged", queue, "Messages acknowledged"),
                counter("trunkline.failed", queue, "Attempts that failed"),
                counter("trunkline.dead", queue, "Messages that became dead letters"),
                counter("trunkline.leases.lost", queue, "Outcomes refused, as the message was no longer held"));
    }

    private Timers newTimers(String queue) {
        return new Timers(
                timer("trunkline.wait", queue, "How long a message was due before its attempt began"),
                timer("trunkline.run", queue, "How long a call of a handler took"));
    }

    private Counter counter(String name, String queue, String description) {
        return Counter.builder(name)
                .description(description)
                .tag("queue", queue)
                .register(registry);
    }

    private Timer timer(String name, String queue, String description) {
        return Timer.builder(name)
                .description(description)
                .tag("queue", queue)
                .serviceLevelObjectives(BUCKETS)
                .register(registry);
    }
}
