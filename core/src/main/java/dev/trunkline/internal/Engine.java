package dev.trunkline.internal;

import static java.util.Objects.requireNonNull;

import dev.trunkline.Trunkline;
import dev.trunkline.Worker;
import dev.trunkline.internal.history.Recorder;
import dev.trunkline.internal.schedule.Scheduler;
import dev.trunkline.internal.worker.Dispatcher;
import dev.trunkline.internal.worker.Heartbeats;
import dev.trunkline.internal.worker.Listener;
import dev.trunkline.internal.worker.Watcher;
import dev.trunkline.internal.worker.WorkerPlan;
import java.sql.Connection;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What one {@code Trunkline} shares between its queues and workers. Threads start when they are first needed. */
public final class Engine implements AutoCloseable {
    private static volatile @Nullable Function<Trunkline, Engine> access;

    private final Database database;
    private final Json json;
    private final boolean listen;
    private final Duration pollInterval;
    private final Maintenance maintenance;
    private final Scheduler scheduler;
    private final Recorder recorder;
    private final Outbox outbox;
    private final @Nullable Thread exitHook;
    private final Set<Dispatcher> workers = ConcurrentHashMap.newKeySet();
    private final Object closing = new Object();

    private @Nullable Watcher watcher;
    private @Nullable Listener listener;
    private volatile @Nullable Heartbeats heartbeats;
    private volatile Supplier<@Nullable Connection> currentTransaction = () -> null;
    private @Nullable Function<WorkerPlan, Worker> diverted;
    private volatile boolean draining;
    private volatile boolean closed;

    public Engine(
            Database database,
            Json json,
            boolean listen,
            Duration pollInterval,
            boolean closeOnExit,
            Outbox.Limits sendBuffer) {
        outbox = new Outbox(database, sendBuffer);
        this.database = database;
        this.json = json;
        this.listen = listen;
        this.pollInterval = pollInterval;
        maintenance = new Maintenance(database);
        scheduler = new Scheduler(database);
        recorder = new Recorder(
                database, () -> workers.stream().map(Dispatcher::plan).toList());
        exitHook = closeOnExit ? Threads.create("exit", this::beforeExit) : null;
        if (exitHook != null) {
            Runtime.getRuntime().addShutdownHook(exitHook);
        }
    }

    /** The way in for Trunkline's other modules. */
    public static Engine of(Trunkline trunkline) {
        return requireNonNull(access).apply(trunkline);
    }

    /** Called by {@link Trunkline}, which has no public method that names this class. */
    public static void reachedBy(Function<Trunkline, Engine> accessor) {
        access = accessor;
    }

    public Observers observers() {
        return database.observers();
    }

    public Database database() {
        return database;
    }

    public Json json() {
        return json;
    }

    public Scheduler scheduler() {
        return scheduler;
    }

    public Outbox outbox() {
        return outbox;
    }

    /** Has the sends that name no connection join the transaction that a framework has open on their thread, if any. */
    public void joinTransactions(Supplier<@Nullable Connection> current) {
        currentTransaction = current;
    }

    public @Nullable Connection currentTransaction() {
        return currentTransaction.get();
    }

    /** Closes the running workers, and passes their plans and all later ones to {@code starter}. */
    public void divertWorkers(Function<WorkerPlan, Worker> starter) {
        List<Dispatcher> running;
        synchronized (this) {
            diverted = starter;
            running = List.copyOf(workers);
        }
        closeTogether(running);
        running.forEach(worker -> {
            var unused = starter.apply(worker.plan());
        });
    }

    public synchronized @Nullable Function<WorkerPlan, Worker> workerStarter() {
        return diverted;
    }

    /** So that their grace periods run side by side. */
    public static void closeTogether(Collection<? extends Worker> workers) {
        for (Worker worker : workers) {
            if (worker instanceof Dispatcher dispatcher) {
                dispatcher.stopClaiming();
            }
        }
        workers.forEach(Worker::close);
    }

    public void requireOpen() {
        if (closed) {
            throw new IllegalStateException("this Trunkline is closed");
        }
    }

    public synchronized Watcher watcher() {
        requireOpen();
        if (watcher == null) {
            Borrowed connection = listen ? database.reserve() : null;
            watcher = new Watcher(database, pollInterval, listen);
            if (connection != null) {
                listener = new Listener(database, connection, watcher, this::renewLeasesOf);
            }
        }
        return watcher;
    }

    public synchronized Worker startWorker(WorkerPlan plan) {
        if (draining) {
            throw new IllegalStateException("this Trunkline is closed");
        }
        if (diverted != null) {
            return diverted.apply(plan);
        }
        if (heartbeats == null) {
            Borrowed connection = database.reserve();
            try {
                watcher();
            } catch (RuntimeException e) {
                connection.close();
                throw e;
            }
            heartbeats = new Heartbeats(database, connection);
        }
        var worker = new Dispatcher(plan, database, heartbeats, watcher(), workers::remove);
        workers.add(worker);
        worker.start();
        return worker;
    }

    @Override
    public void close() {
        synchronized (closing) {
            drain();
            if (closed) {
                return;
            }
            closed = true;
            outbox.close();
            synchronized (this) {
                if (heartbeats != null) {
                    heartbeats.close();
                }
                if (listener != null) {
                    listener.close();
                }
                if (watcher != null) {
                    watcher.close();
                }
            }
            scheduler.close();
            maintenance.close();
            recorder.close();
            observers().closing();
            removeExitHook();
        }
    }

    /** Sends still work afterwards: the application's own exit hooks run beside this one. */
    private void beforeExit() {
        drain();
        outbox.drain();
        recorder.close();
    }

    private void drain() {
        synchronized (this) {
            draining = true;
        }
        closeTogether(workers);
    }

    private void renewLeasesOf(String queue) {
        Heartbeats running = heartbeats;
        if (running != null) {
            running.renewNow(queue);
        }
    }

    private void removeExitHook() {
        try {
            if (exitHook != null) {
                Runtime.getRuntime().removeShutdownHook(exitHook);
            }
        } catch (IllegalStateException alreadyExiting) {
            // The hook is running, and will find nothing left to do.
        }
    }
}
