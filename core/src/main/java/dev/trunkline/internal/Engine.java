package dev.trunkline.internal;

import dev.trunkline.Worker;
import dev.trunkline.internal.schedule.Scheduler;
import dev.trunkline.internal.worker.Dispatcher;
import dev.trunkline.internal.worker.Heartbeats;
import dev.trunkline.internal.worker.Listener;
import dev.trunkline.internal.worker.Watcher;
import dev.trunkline.internal.worker.WorkerPlan;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What one {@code Trunkline} shares between its queues and workers. Threads start when they are first needed. */
public final class Engine implements AutoCloseable {
    private final Database database;
    private final Json json;
    private final boolean listen;
    private final Duration pollInterval;
    private final Maintenance maintenance;
    private final Scheduler scheduler;
    private final Outbox outbox;
    private final @Nullable Thread exitHook;
    private final Set<Dispatcher> workers = ConcurrentHashMap.newKeySet();
    private final Object closing = new Object();

    private @Nullable Watcher watcher;
    private @Nullable Listener listener;
    private volatile @Nullable Heartbeats heartbeats;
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
        exitHook = closeOnExit ? Threads.create("exit", this::beforeExit) : null;
        if (exitHook != null) {
            Runtime.getRuntime().addShutdownHook(exitHook);
        }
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
            removeExitHook();
        }
    }

    /** Sends still work afterwards: the application's own exit hooks run beside this one. */
    private void beforeExit() {
        drain();
        outbox.drain();
    }

    private void drain() {
        synchronized (this) {
            draining = true;
        }
        workers.forEach(Dispatcher::stopClaiming);
        workers.forEach(Dispatcher::close);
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
