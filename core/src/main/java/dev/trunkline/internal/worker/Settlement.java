package dev.trunkline.internal.worker;

import dev.trunkline.internal.Database;
import dev.trunkline.internal.Sql;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Outcomes of one queue's messages, to be written. Tokens make it safe to write them twice. */
public final class Settlement {
    private final String queue;
    private final List<Claimed> done = new ArrayList<>();
    private final List<Claimed> abandoned = new ArrayList<>();
    private final List<Claimed> failed = new ArrayList<>();
    private final List<Outcome.Failed> failures = new ArrayList<>();
    private final Map<Duration, List<Claimed>> released = new HashMap<>();

    public Settlement(String queue) {
        this.queue = queue;
    }

    /** Answers with the number of messages that were still held. */
    public static Sql ack(String queue, List<Claimed> messages) {
        return new Sql(
                "select coalesce(cardinality(trunkline._ack(?, ?, ?, ?)), 0)",
                queue,
                Claimed.ids(messages),
                Claimed.tokens(messages),
                Claimed.idsToArchive(messages));
    }

    public void add(Claimed message, Outcome outcome) {
        if (outcome instanceof Outcome.Failed failure) {
            failed.add(message);
            failures.add(failure);
        } else if (outcome instanceof Outcome.Released release) {
            released.computeIfAbsent(release.delay(), delay -> new ArrayList<>())
                    .add(message);
        } else if (outcome instanceof Outcome.Abandoned) {
            abandoned.add(message);
        } else if (outcome instanceof Outcome.Done) {
            done.add(message);
        }
    }

    /** Writes everything, and returns how many of the messages were still held. */
    public int commit(Database database) {
        int held = commitSetbacks(database);
        return held + acks().map(acks -> count(database, acks)).orElse(0);
    }

    /** Writes failures and releases. Each call commits alone, as two in a transaction could lock rows out of order. */
    int commitSetbacks(Database database) {
        int held = 0;
        if (!failed.isEmpty()) {
            held += count(
                    database,
                    new Sql(
                            "select trunkline._fail_batch(?, ?, ?, ?, ?::interval[], ?)",
                            queue,
                            Claimed.ids(failed),
                            Claimed.tokens(failed),
                            failures.stream().map(Outcome.Failed::error).toArray(String[]::new),
                            failures.stream()
                                    .map(failure -> Objects.toString(failure.retryIn(), null))
                                    .toArray(String[]::new),
                            failures.stream().map(Outcome.Failed::permanent).toArray(Boolean[]::new)));
        }
        if (!abandoned.isEmpty()) {
            held += count(
                    database,
                    new Sql(
                            "select count(*) from trunkline.extend_batch(?, ?, ?, '0') where status = 'held'",
                            queue,
                            Claimed.ids(abandoned),
                            Claimed.tokens(abandoned)));
        }
        for (var group : released.entrySet()) {
            held += count(
                    database,
                    new Sql(
                            "select trunkline._release_batch(?, ?, ?, ?::interval)",
                            queue,
                            Claimed.ids(group.getValue()),
                            Claimed.tokens(group.getValue()),
                            group.getKey()));
        }
        return held;
    }

    Optional<Sql> acks() {
        return done.isEmpty() ? Optional.empty() : Optional.of(ack(queue, done));
    }

    private static int count(Database database, Sql sql) {
        return database.callBriefly(
                connection -> sql.commit(connection, row -> row.getInt(1)).get(0));
    }
}
