package dev.trunkline.internal.worker;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A message as a claim returned it, with its JSON still unread. */
public record Claimed(
        String queue,
        long id,
        long token,
        int attempt,
        String body,
        @Nullable String headers,
        @Nullable String checkpoint,
        long enqueuedAtMicros,
        long waitedMicros,
        long leaseMicros,
        boolean suspect,
        @Nullable String key,
        boolean archive) {

    /** A member of the pack that this stands for. */
    Claimed member(int index, String itsBody, @Nullable String itsHeaders) {
        return new Claimed(
                queue,
                id + index,
                token,
                attempt,
                itsBody,
                itsHeaders,
                checkpoint,
                enqueuedAtMicros,
                waitedMicros,
                leaseMicros,
                suspect,
                key,
                archive);
    }

    /** The same message, as another claim would have returned it. */
    public Claimed asClaimed(long otherToken, int otherAttempt) {
        return with(otherToken, otherAttempt, archive);
    }

    Claimed toArchive() {
        return with(token, attempt, true);
    }

    private Claimed with(long token, int attempt, boolean archive) {
        return new Claimed(
                queue,
                id,
                token,
                attempt,
                body,
                headers,
                checkpoint,
                enqueuedAtMicros,
                waitedMicros,
                leaseMicros,
                suspect,
                key,
                archive);
    }

    static long[] idsToArchive(List<Claimed> messages) {
        return messages.stream().filter(Claimed::archive).mapToLong(Claimed::id).toArray();
    }

    static long[] ids(List<Claimed> messages) {
        return messages.stream().mapToLong(Claimed::id).toArray();
    }

    static long[] tokens(List<Claimed> messages) {
        return messages.stream().mapToLong(Claimed::token).toArray();
    }

    @Override
    public String toString() {
        return "message " + id + " of queue " + queue;
    }
}
