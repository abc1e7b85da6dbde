package dev.trunkline.internal.worker;

import static java.util.Objects.requireNonNull;

import dev.trunkline.BatchHandler;
import dev.trunkline.Handler;
import dev.trunkline.PermanentFailureException;
import dev.trunkline.ReleaseException;
import dev.trunkline.TransactionalBatchHandler;
import dev.trunkline.internal.Engine;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls a user's handler for a run's messages, and tells the run how each ended. One message is a batch of one. */
public final class Job<T> {
    private static final Logger LOG = LoggerFactory.getLogger(Job.class);

    /** Calls the handler, and decides the outcome of the messages that it accepted. */
    private interface Call<T> {
        void make(Run run, ReceivedBatch<T> batch) throws Exception;
    }

    private final Engine engine;
    private final Class<T> bodyType;
    private final boolean transactional;
    private final Call<T> call;

    private Job(Engine engine, Class<T> bodyType, boolean transactional, Call<T> call) {
        this.engine = engine;
        this.bodyType = bodyType;
        this.transactional = transactional;
        this.call = call;
    }

    public static <T> Job<T> of(Engine engine, Class<T> bodyType, BatchHandler<T> handler) {
        return new Job<>(engine, bodyType, false, (run, batch) -> {
            handler.handle(batch);
            run.decide(batch.accepted(), Outcome.DONE);
        });
    }

    public static <T> Job<T> ofSingles(Engine engine, Class<T> bodyType, Handler<T> handler) {
        requireNonNull(handler, "handler");
        return of(engine, bodyType, batch -> handler.handle(batch.deliveries().get(0)));
    }

    public static <T> Job<T> inTransaction(Engine engine, Class<T> bodyType, TransactionalBatchHandler<T> handler) {
        return inTransaction(engine, bodyType, () -> new OwnTransaction(engine.database()), handler);
    }

    public static <T> Job<T> inTransaction(
            Engine engine,
            Class<T> bodyType,
            Supplier<HandlerTransaction> transactions,
            TransactionalBatchHandler<T> handler) {
        return new Job<>(engine, bodyType, true, (run, batch) -> {
            try (var transaction = Transaction.begin(transactions, run)) {
                handler.handle(transaction.forHandler(), batch);
                transaction.commitWithAck(batch.accepted(), engine.observers());
            }
        });
    }

    boolean isTransactional() {
        return transactional;
    }

    void perform(Run run) {
        List<Received<T>> readable = new ArrayList<>(run.messages().size());
        long receivedAt = System.nanoTime();
        for (Claimed message : run.messages()) {
            try {
                readable.add(new Received<>(engine, message, bodyType, transactional, receivedAt));
            } catch (PermanentFailureException e) {
                run.fail(message, e);
            }
        }
        if (!readable.isEmpty() && !Halving.handle(readable, group -> attempt(run, group))) {
            LOG.warn(
                    "The handler of queue {} fails whatever it is given. Releasing the batch and backing off.",
                    run.queue());
            run.giveBack();
        }
    }

    /** Returns false if the handler failed, which counts against a message only if it was alone. */
    private boolean attempt(Run run, List<Received<T>> group) {
        if (!run.beginCall()) {
            return true;
        }
        try (var observed = new Observed(engine.observers(), run.queue(), group)) {
            return call(run, group, observed);
        }
    }

    private boolean call(Run run, List<Received<T>> group, Observed observed) {
        var batch = new ReceivedBatch<>(group);
        try {
            call.make(run, batch);
            batch.forEachFailure(run::fail);
        } catch (Transaction.NotBegun e) {
            observed.failed(e);
            LOG.warn("Releasing {}, since no transaction could be begun: {}", group.get(0), e.getMessage());
            run.giveBack();
        } catch (ReleaseException release) {
            run.decide(group.stream().map(Received::message).toList(), Outcome.of(release));
        } catch (Throwable thrown) {
            observed.failed(thrown);
            if (group.size() == 1) {
                run.fail(group.get(0).message(), thrown);
            } else {
                LOG.debug("A batch of {} from queue {} failed", group.size(), run.queue(), thrown);
            }
            return false;
        }
        return true;
    }
}
