package dev.trunkline.internal.send;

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
public final class SharedSender {
    private static final int MAX_SENDERS = 4;
    private static final int MAX_SHARED_BYTES = 64 << 10;

    /** The line is empty if another caller has dealt with this one's message. */
    private record Caller(PendingSend message, CompletableFuture<List<Caller>> lineToSend) {}

    private final DirectSender direct;
    private List<Caller> line = new ArrayList<>();
    private int senders;

    public SharedSender(DirectSender direct) {
        this.direct = direct;
    }

    public Sent send(PendingSend message) {
        if (message.envelope().isPlain() && message.bytes() <= MAX_SHARED_BYTES) {
            List<Caller> callers = lineUp(message).join();
            if (!callers.isEmpty()) {
                try {
                    if (callers.size() == 1) {
                        return direct.sendAlone(message);
                    }
                    sendTogether(callers.stream().map(Caller::message).toList());
                } finally {
                    letNextSend();
                    callers.forEach(caller -> caller.lineToSend().complete(List.of()));
                }
            }
        }
        try {
            return message.isAnswered() ? message.stored().join() : direct.sendAlone(message);
        } catch (CompletionException e) {
            throw (OutcomeUnknownException) requireNonNull(e.getCause());
        }
    }

    private synchronized CompletableFuture<List<Caller>> lineUp(PendingSend message) {
        var caller = new Caller(message, new CompletableFuture<>());
        if (senders < MAX_SENDERS) {
            senders++;
            caller.lineToSend().complete(List.of(caller));
        } else {
            line.add(caller);
        }
        return caller.lineToSend();
    }

    private synchronized void letNextSend() {
        if (line.isEmpty()) {
            senders--;
        } else {
            line.get(0).lineToSend().complete(line);
            line = new ArrayList<>();
        }
    }

    private void sendTogether(List<PendingSend> messages) {
        try {
            Iterator<Sent> sent =
                    direct.send(null, PendingSend.batchOf(messages)).iterator();
            messages.forEach(message -> message.answer(sent.next()));
        } catch (OutcomeUnknownException e) {
            messages.forEach(message -> message.fail(e));
        } catch (TrunklineException | IllegalArgumentException nothingStored) {
            // Each caller now sends alone, and gets an error only if it is its own.
        }
    }
}
