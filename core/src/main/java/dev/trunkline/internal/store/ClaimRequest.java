package dev.trunkline.internal.store;

import dev.trunkline.internal.db.Sql;
import dev.trunkline.internal.runtime.HolderName;
import java.time.Duration;
import java.util.List;

/** Up to {@code max} messages; but none while fewer are ready and the oldest has waited less than {@code fillFor}. */
public record ClaimRequest(List<Share> shares, int max, CrashGuard crashGuard, Duration fillFor) {
    /** Take up to so many messages from this queue. */
    public record Share(String queue, int messages) {}

    /** What to do about messages whose lease ran out, one of which may be what crashes its workers: see {@code _claim_messages}. */
    public enum CrashGuard {
        NONE,
        /** Take them in smaller groups the more attempts they have had, and alone for the last. */
        ISOLATE,
        /** As {@link #ISOLATE}, but take none for its last attempt: this worker is already running such a one. */
        SKIP_LAST_ATTEMPTS
    }

    Sql statement() {
        boolean isolate = crashGuard != CrashGuard.NONE;
        boolean skipLastAttempts = crashGuard == CrashGuard.SKIP_LAST_ATTEMPTS;
        Share first = shares.get(0);
        return shares.size() == 1
                ? new Sql(
                        "select * from trunkline._claim_for_worker(?, ?, ?, ?, ?, ?::interval)",
                        first.queue(),
                        Math.min(first.messages(), max),
                        HolderName.VALUE,
                        isolate,
                        skipLastAttempts,
                        fillFor)
                : new Sql(
                        "select * from trunkline._claim_from_queues(?, ?, ?, ?, ?, ?, ?::interval)",
                        shares.stream().map(Share::queue).toArray(String[]::new),
                        shares.stream().mapToInt(Share::messages).toArray(),
                        max,
                        HolderName.VALUE,
                        isolate,
                        skipLastAttempts,
                        fillFor);
    }
}
