package dev.trunkline.internal.worker;

import static java.util.Objects.requireNonNull;

import dev.trunkline.Handler;
import dev.trunkline.internal.Engine;

/** A handler for one message at a time. */
public final class SingleJob<T> implements Job {
    private final Engine engine;
    private final Class<T> bodyType;
    private final Handler<T> handler;

    public SingleJob(Engine engine, Class<T> bodyType, Handler<T> handler) {
        this.engine = engine;
        this.bodyType = bodyType;
        this.handler = requireNonNull(handler, "handler");
    }

    @Override
    public void perform(Run run) {
        Claimed message = run.messages().get(0);
        try {
            handler.handle(new Received<>(engine, message, bodyType));
            run.decide(message, Outcome.DONE);
        } catch (Throwable thrown) {
            run.fail(message, thrown);
        }
    }
}
