package dev.trunkline.micrometer;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.toMap;

import dev.trunkline.QueueStats;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.TimeGauge;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** The latest reading of {@code stats}, as gauges that come and go with their queues. */
final class DepthGauges {
    private static final Map<String, ToLongFunction<QueueStats>> STATES = Map.of(
            "ready", QueueStats::ready,
            "delayed", QueueStats::delayed,
            "leased", QueueStats::leased,
            "waiting", QueueStats::waiting,
            "dead", QueueStats::dead);

    private final MeterRegistry registry;
    private final Map<String, List<Meter>> registered = new HashMap<>();
    private volatile Map<String, QueueStats> latest = Map.of();

    DepthGauges(MeterRegistry registry) {
        this.registry = registry;
    }

    synchronized void show(List<QueueStats> stats) {
        Map<String, QueueStats> byQueue = stats.stream().collect(toMap(QueueStats::queue, queue -> queue));
        latest = byQueue;
        registered.forEach((queue, meters) -> {
            if (!byQueue.containsKey(queue)) {
                meters.forEach(registry::remove);
            }
        });
        registered.keySet().retainAll(byQueue.keySet());
        byQueue.keySet().forEach(queue -> registered.computeIfAbsent(queue, this::register));
    }

    /** An old figure would look like a calm queue. */
    void showUnknown() {
        latest = Map.of();
    }

    private List<Meter> register(String queue) {
        List<Meter> meters = new ArrayList<>();
        STATES.forEach((state, count) -> meters.add(Gauge.builder("trunkline.messages", () -> value(queue, count))
                .description("Messages in the queue, by state")
                .tags("queue", queue, "state", state)
                .register(registry)));
        meters.add(TimeGauge.builder(
                        "trunkline.oldest.ready.age",
                        () -> value(queue, stats -> stats.oldestReadyAge().toMillis()),
                        MILLISECONDS)
                .description("How long the oldest ready message has been ready")
                .tag("queue", queue)
                .register(registry));
        return meters;
    }

    private double value(String queue, ToLongFunction<QueueStats> figure) {
        QueueStats stats = latest.get(queue);
        return stats == null ? Double.NaN : (double) figure.applyAsLong(stats);
    }
}
