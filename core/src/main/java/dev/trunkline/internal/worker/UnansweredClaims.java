package dev.trunkline.internal.worker;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;

import dev.trunkline.OutcomeUnknownException;
import dev.trunkline.internal.db.ReservedConnection;
import dev.trunkline.internal.db.SqlErrors;
import dev.trunkline.internal.store.ClaimLostException;
import dev.trunkline.internal.store.ClaimRequest;
import dev.trunkline.internal.store.QueueStore;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Claims that have been sent and not answered. The server may have leased messages to one, and counted an attempt for
 * each, that no handler has seen. So a slow claim is kept alive, and a lost one is undone.
 */
final class UnansweredClaims {
    private static final long LOOK_EVERY_NANOS = MILLISECONDS.toNanos(400);
    private static final Duration KEEP_ALIVE_FOR = Duration.ofSeconds(2);
    private static final Duration SOCKET_TIMEOUT = Duration.ofSeconds(5);

    /** A claim that seems to have taken nothing may still be running on the server, and commit later. */
    private static final long LATE_COMMIT_NANOS = MINUTES.toNanos(1);

    private static final class Unanswered {
        final ClaimRequest request;
        volatile boolean lost;
        long lookedAt = System.nanoTime();
        long lookedInVainNanos;

        Unanswered(ClaimRequest request) {
            this.request = request;
        }
    }

    private final QueueStore store;
    private final ReservedConnection connection;
    private final Map<Long, Unanswered> claims = new ConcurrentHashMap<>();

    UnansweredClaims(QueueStore store, ReservedConnection connection) {
        this.store = store;
        this.connection = connection;
    }

    /** Makes the claim, or the hand-over, on the caller's thread. */
    <R> R track(ClaimRequest request, Supplier<R> claim) {
        var unanswered = new Unanswered(request);
        claims.put(request.id(), unanswered);
        try {
            return claim.get();
        } catch (ClaimLostException | OutcomeUnknownException e) {
            unanswered.lost = true;
            throw e;
        } finally {
            if (!unanswered.lost) {
                claims.remove(request.id());
            }
        }
    }

    /** For the thread that has the connection. */
    void lookAfterOverdue(long now) {
        List<Unanswered> overdue = claims.values().stream()
                .filter(claim -> now - claim.lookedAt > LOOK_EVERY_NANOS)
                .toList();
        if (!overdue.isEmpty()) {
            List<Long> ids = overdue.stream().map(claim -> claim.request.id()).toList();
            connection.call(SOCKET_TIMEOUT, open -> store.keepAlive(open, ids, KEEP_ALIVE_FOR));
            overdue.forEach(claim -> claim.lookedAt = now);
            overdue.stream().filter(claim -> claim.lost).forEach(this::undo);
        }
    }

    private void undo(Unanswered claim) {
        boolean committed = false;
        for (String queue : claim.request.queues()) {
            try {
                committed |=
                        connection.call(SOCKET_TIMEOUT, open -> store.undoClaim(open, queue, claim.request.id())) > 0;
            } catch (RuntimeException e) {
                if (SqlErrors.metLock(e)) {
                    return;
                } else if (!SqlErrors.refused(e)) {
                    throw e;
                }
            }
        }
        claim.lookedInVainNanos += LOOK_EVERY_NANOS;
        // With several queues, the commit may have come between two of these calls.
        if ((committed && claim.request.queues().size() == 1) || claim.lookedInVainNanos > LATE_COMMIT_NANOS) {
            claims.remove(claim.request.id());
        }
    }
}
