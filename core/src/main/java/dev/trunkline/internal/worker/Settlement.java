package dev.trunkline.internal.worker;

import dev.trunkline.internal.Database;
import dev.trunkline.internal.Observers;
import dev.trunkline.internal.Sql;
import java.sql.ResultSet;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Outcomes of one queue's messages, each kept until it is known to be written. Tokens make it safe to write one twice. */
public final class Settlement {
    private final Database database;
    private final Observers observers;
    private final String queue;
    private final List<Claimed> done = new ArrayList<>();
    private final List<Claimed> abandoned = new ArrayList<>();
    private final List<Claimed> failed = new ArrayList<>();
    private final List<Outcome.Failed> failures = new ArrayList<>();
    private final Map<Duration, List<Claimed>> released = new HashMap<>();

    public Settlement(Database database, String queue) {
        this.database = database;
        this.queue = queue;
        observers = database.observers();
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
    public int commit() {
        int held = commitSetbacks();
        return done.isEmpty() ? held : held + acknowledged(count(ack()));
    }

    /** Writes failures and releases. Each call commits alone, as two in a transaction could lock rows out of order. */
    int commitSetbacks() {
        int held = 0;
        if (!failed.isEmpty()) {
            var fail = new Sql(
                    "select trunkline._fail_batch(?, ?, ?, ?, ?::interval[], ?)",
                    queue,
                    Claimed.ids(failed),
                    Claimed.tokens(failed),
                    failures.stream().map(Outcome.Failed::error).toArray(String[]::new),
                    failures.stream()
                            .map(failure -> Objects.toString(failure.retryIn(), null))
                            .toArray(String[]::new),
                    failures.stream().map(Outcome.Failed::permanent).toArray(Boolean[]::new));
            held += charged(failed, count(observers.withDeaths(fail)));
            failures.clear();
        }
        if (!abandoned.isEmpty()) {
            var endLeases = new Sql(
                    "select count(*) from trunkline.extend_batch(?, ?, ?, '0') where status = 'held'",
                    queue,
                    Claimed.ids(abandoned),
                    Claimed.tokens(abandoned));
            held += charged(abandoned, count(endLeases));
        }
        for (Duration delay : List.copyOf(released.keySet())) {
            List<Claimed> group = released.getOrDefault(delay, List.of());
            var release = new Sql(
                    "select trunkline._release_batch(?, ?, ?, ?::interval)",
                    queue,
                    Claimed.ids(group),
                    Claimed.tokens(group),
                    delay);
            held += written(group, count(release));
            released.remove(delay);
        }
        return held;
    }

    /** The acknowledgements, to go before another statement in the same round trip as its commit. */
    Optional<Sql> acks() {
        return done.isEmpty()
                ? Optional.empty()
                : Optional.of(ack().peek(statement -> {
                    ResultSet answer = statement.getResultSet();
                    answer.next();
                    acknowledged(answer.getInt(1));
                }));
    }

    private Sql ack() {
        return new Sql(
                "select coalesce(cardinality(trunkline._ack(?, ?, ?, ?)), 0)",
                queue,
                Claimed.ids(done),
                Claimed.tokens(done),
                Claimed.idsToArchive(done));
    }

    private int acknowledged(int held) {
        observers.acknowledged(queue, held);
        return written(done, held);
    }

    private int charged(List<Claimed> messages, int held) {
        observers.failed(queue, held);
        return written(messages, held);
    }

    private int written(List<Claimed> messages, int held) {
        observers.leaseLost(queue, messages.size() - held);
        messages.clear();
        return held;
    }

    private int count(Sql sql) {
        return database.callBriefly(
                connection -> sql.commit(connection, row -> row.getInt(1)).get(0));
    }
}
