package dev.trunkline.internal;

import static java.util.Objects.requireNonNull;

import dev.trunkline.OutcomeUnknownException;
import dev.trunkline.Sent;
import dev.trunkline.TrunklineException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * Lets threads that send to one queue at the same time share a call and a commit. A few send at once, each on its own
 * thread and with no wait. Those that come meanwhile line up, and the first of them then sends for all.
 */
public final class SharedSends {
    private static final int MAX_SENDERS = 4;
    private static final int MAX_SHARED_BYTES = 64 << 10;

    /** The turn gives the caller the line to send for, or an empty one when another has dealt with its message. */
    private record Caller(Pending message, CompletableFuture<List<Caller>> turn) {}

    private final Database database;
    private List<Caller> line = new ArrayList<>();
    private int senders;

    public SharedSends(Database database) {
        this.database = database;
    }

    public Sent send(Pending message) {
        if (message.envelope().isPlain() && message.bytes() <= MAX_SHARED_BYTES) {
            List<Caller> callers = lineUp(message).join();
            if (!callers.isEmpty()) {
                try {
                    if (callers.size() == 1) {
                        return sendAlone(message);
                    }
                    sendTogether(callers.stream().map(Caller::message).toList());
                } finally {
                    passTurnOn();
                    callers.forEach(caller -> caller.turn().complete(List.of()));
                }
            }
        }
        try {
            return message.stored().isDone() ? message.stored().join() : sendAlone(message);
        } catch (CompletionException e) {
            throw (OutcomeUnknownException) requireNonNull(e.getCause());
        }
    }

    private synchronized CompletableFuture<List<Caller>> lineUp(Pending message) {
        var caller = new Caller(message, new CompletableFuture<>());
        if (senders < MAX_SENDERS) {
            senders++;
            caller.turn().complete(List.of(caller));
        } else {
            line.add(caller);
        }
        return caller.turn();
    }

    private synchronized void passTurnOn() {
        if (line.isEmpty()) {
            senders--;
        } else {
            line.get(0).turn().complete(line);
            line = new ArrayList<>();
        }
    }

    private Sent sendAlone(Pending message) {
        return Outgoing.of(List.of(message)).commit(database).get(0);
    }

    private void sendTogether(List<Pending> messages) {
        try {
            Iterator<Sent> sent = Outgoing.of(messages).commit(database).iterator();
            messages.forEach(message -> message.stored().complete(sent.next()));
        } catch (OutcomeUnknownException e) {
            messages.forEach(message -> message.stored().completeExceptionally(e));
        } catch (TrunklineException | IllegalArgumentException nothingStored) {
            // Each caller now sends alone, and gets an error only if it is its own.
        }
    }
}
