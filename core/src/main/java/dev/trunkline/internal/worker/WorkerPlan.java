package dev.trunkline.internal.worker;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Everything that a worker's builder was told. */
public record WorkerPlan(
        List<Source> sources,
        int concurrency,
        Duration timeout,
        Duration gracePeriod,
        @Nullable Executor executor) {}
