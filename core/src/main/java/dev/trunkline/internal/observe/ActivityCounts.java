package dev.trunkline.internal.observe;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** What this process's workers have done since the last report, by queue. */
final class ActivityCounts implements Observer {
    private final Map<String, Counts> queues = new ConcurrentHashMap<>();

    private static final class Counts {
        final AtomicLong acknowledged = new AtomicLong();
        final AtomicLong failed = new AtomicLong();
        final AtomicLong died = new AtomicLong();
        final Histogram waits = new Histogram();
        final Histogram runs = new Histogram();
    }

    @Override
    public void started(String queue, long waitedNanos) {
        of(queue).waits.add(waitedNanos);
    }

    @Override
    public void ran(String queue, int messages, long nanos) {
        of(queue).runs.add(nanos);
    }

    @Override
    public void acknowledged(String queue, int messages) {
        of(queue).acknowledged.addAndGet(messages);
    }

    @Override
    public void failed(String queue, int messages) {
        of(queue).failed.addAndGet(messages);
    }

    @Override
    public void dead(String queue, int messages) {
        of(queue).died.addAndGet(messages);
    }

    /** The queues in which something happened, as {@code _report} takes them. Counting begins again. */
    List<Map<String, Object>> drain(boolean closing) {
        List<Map<String, Object>> active = new ArrayList<>();
        queues.forEach((queue, counts) -> {
            long acknowledged = counts.acknowledged.getAndSet(0);
            long failed = counts.failed.getAndSet(0);
            long died = counts.died.getAndSet(0);
            Map<Integer, Long> waits = counts.waits.drain();
            Map<Integer, Long> runs = counts.runs.drain();
            if (acknowledged + failed + died + waits.size() + runs.size() > 0) {
                active.add(Map.of(
                        "queue", queue,
                        "acknowledged", acknowledged,
                        "failed", failed,
                        "died", died,
                        "waits", waits,
                        "runs", runs,
                        "closing", closing));
            }
        });
        return active;
    }

    private Counts of(String queue) {
        // A plain get first: computeIfAbsent may lock, and this is called for every message.
        Counts counts = queues.get(queue);
        return counts != null ? counts : queues.computeIfAbsent(queue, name -> new Counts());
    }
}
