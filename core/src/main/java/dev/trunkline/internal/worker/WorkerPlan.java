package dev.trunkline.internal.worker;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Everything that a worker's builder was told. Without batching, each handler takes one message. */
public record WorkerPlan(
        List<Source> sources,
        @Nullable Batching batching,
        int concurrency,
        Duration timeout,
        Duration gracePeriod,
        @Nullable Executor executor) {
    /** Claim once this many are ready, or the oldest has waited this long. */
    public record Batching(int size, Duration maxWait) {}

    String name() {
        return sources.stream().map(Source::queue).collect(joining("+"));
    }
}
