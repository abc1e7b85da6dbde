package dev.trunkline;

import static java.util.Objects.requireNonNull;

import dev.trunkline.internal.check.Checks;
import dev.trunkline.internal.engine.Engine;
import dev.trunkline.internal.worker.QueueSource;
import dev.trunkline.internal.worker.WorkerPlan;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** The options that every kind of worker has. {@code B} is the builder's own type. */
public abstract sealed class WorkerOptions<B extends WorkerOptions<B>>
        permits WorkerBuilder, BatchWorkerBuilder, MultiQueueWorkerBuilder {
    final Engine engine;
    private int concurrency = 1;
    private Duration timeout = Checks.LONGEST;
    private Duration gracePeriod = WorkerPlan.GRACE_PERIOD;
    private @Nullable Executor executor;

    WorkerOptions(Engine engine) {
        this.engine = engine;
    }

    WorkerOptions(WorkerOptions<?> soFar) {
        engine = soFar.engine;
        concurrency = soFar.concurrency;
        timeout = soFar.timeout;
        gracePeriod = soFar.gracePeriod;
        executor = soFar.executor;
    }

    /** How many handlers run at once. The worker never holds a message that it has no slot for. 1 by default. */
    public B concurrency(int concurrency) {
        this.concurrency = Checks.positive("concurrency", concurrency);
        return self();
    }

    /** Interrupts a handler that runs longer, and fails the attempt with its stack trace. No limit by default. */
    public B timeout(Duration timeout) {
        this.timeout = Checks.positive("timeout", timeout);
        return self();
    }

    /** How long {@link Worker#close()} lets running handlers go on. 25 s by default. */
    public B gracePeriod(Duration gracePeriod) {
        this.gracePeriod = Checks.notNegative("gracePeriod", gracePeriod);
        return self();
    }

    /**
     * Runs the handlers here, for example on virtual threads. It must be able to start {@link #concurrency} of them at
     * once. The worker does not shut it down.
     */
    public B executor(Executor executor) {
        this.executor = requireNonNull(executor, "executor");
        return self();
    }

    abstract B self();

    Worker start(List<QueueSource> sources, WorkerPlan.@Nullable Batching batching) {
        return engine.startWorker(
                new WorkerPlan(List.copyOf(sources), batching, concurrency, timeout, gracePeriod, executor));
    }
}
