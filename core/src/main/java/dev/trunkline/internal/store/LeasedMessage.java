package dev.trunkline.internal.store;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A message as a claim returned it, with its JSON still unread.
 *
 * @param mayCrashWorker its last lease ran out, and this attempt is its last
 */
public record LeasedMessage(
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
        boolean mayCrashWorker,
        @Nullable String key,
        boolean archive) {

    /** A member of the pack that this stands for. */
    LeasedMessage member(int index, String itsBody, @Nullable String itsHeaders) {
        return new LeasedMessage(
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
                mayCrashWorker,
                key,
                archive);
    }

    /** The same message, as another claim would have returned it. */
    public LeasedMessage asClaimed(long otherToken, int otherAttempt) {
        return with(otherToken, otherAttempt, archive);
    }

    /** Of its JSON, in characters. */
    public int length() {
        return body.length()
                + (headers == null ? 0 : headers.length())
                + (checkpoint == null ? 0 : checkpoint.length());
    }

    public LeasedMessage toArchive() {
        return with(token, attempt, true);
    }

    private LeasedMessage with(long token, int attempt, boolean archive) {
        return new LeasedMessage(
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
                mayCrashWorker,
                key,
                archive);
    }

    /** Which spares the server a sort: see {@code _id_runs}. */
    static List<LeasedMessage> inOrderOfId(List<LeasedMessage> messages) {
        List<LeasedMessage> sorted = new ArrayList<>(messages);
        sorted.sort(Comparator.comparingLong(LeasedMessage::id));
        return sorted;
    }

    static long[] idsToArchive(List<LeasedMessage> messages) {
        return messages.stream()
                .filter(LeasedMessage::archive)
                .mapToLong(LeasedMessage::id)
                .toArray();
    }

    static long[] ids(List<LeasedMessage> messages) {
        return messages.stream().mapToLong(LeasedMessage::id).toArray();
    }

    static long[] tokens(List<LeasedMessage> messages) {
        return messages.stream().mapToLong(LeasedMessage::token).toArray();
    }

    @Override
    public String toString() {
        return "message " + id + " of queue " + queue;
    }
}
