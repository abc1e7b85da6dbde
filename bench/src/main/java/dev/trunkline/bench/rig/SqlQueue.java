package dev.trunkline.bench.rig;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A queue used through the SQL functions alone, as a program in any language would use it. */
public record SqlQueue(String name) {
    private static final int FILL_STEP = 10_000;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Claim(long[] ids, long[] tokens) {}

    /** Returns the ids. */
    public long[] send(Connection connection, int count) throws SQLException {
        return count == 1
                ? Database.ids(connection, "select trunkline.send(?, ?::jsonb)", name, Body.JSON)
                : Database.ids(
                        connection,
                        "select id from trunkline.send_batch(?, ?::jsonb[])",
                        name,
                        Body.batchAsJson(count));
    }

    /** Sends each message by a call of its own, so that it has a row of its own, but in one commit. Returns the ids. */
    public long[] sendSingly(Database database, int count, @Nullable Duration delay) throws SQLException {
        return database.ids(
                "select trunkline.send(?, ?::jsonb, delay => ?::interval) from generate_series(1, ?)",
                name,
                Body.JSON,
                Objects.toString(delay, null),
                count);
    }

    /** As {@link #sendSingly}, for millions: two connections send at once, and commit as they go. */
    public void fill(Database database, int count, @Nullable Duration delay) {
        var unsent = new AtomicInteger(count);
        Runnable sender = () -> {
            for (int left = unsent.getAndAdd(-FILL_STEP); left > 0; left = unsent.getAndAdd(-FILL_STEP)) {
                try {
                    sendSingly(database, Math.min(left, FILL_STEP), delay);
                } catch (SQLException e) {
                    throw new IllegalStateException("the fill failed", e);
                }
            }
        };
        CompletableFuture<Void> other = CompletableFuture.runAsync(sender);
        sender.run();
        other.join();
    }

    /** Fetches whole messages, bodies included. */
    public Claim claim(Connection connection, int max) throws SQLException {
        LongStream.Builder ids = LongStream.builder();
        LongStream.Builder tokens = LongStream.builder();
        try (PreparedStatement statement =
                        Database.prepare(connection, "select * from trunkline.receive(?, ?)", name, max);
                ResultSet row = statement.executeQuery()) {
            while (row.next()) {
                ids.add(row.getLong("id"));
                tokens.add(row.getLong("token"));
            }
        }
        return new Claim(ids.build().toArray(), tokens.build().toArray());
    }

    /** Throws unless every message is acknowledged. */
    public void ack(Connection connection, Claim claim) throws SQLException {
        long[] ids = claim.ids();
        long[] acknowledged = ids.length == 1
                ? Database.ids(connection, "select 1 where trunkline.ack(?, ?, ?)", name, ids[0], claim.tokens()[0])
                : Database.ids(connection, "select * from trunkline.ack_batch(?, ?, ?)", name, ids, claim.tokens());
        Tally.requireCount("messages acknowledged", claim.ids().length, acknowledged.length);
    }

    /** Throws unless the queue holds these messages and no others. */
    public void requireLeft(Database database, long ready, long delayed) throws SQLException {
        var found = (Long[]) database.value(java.sql.Array.class, """
                        select array[count(*) filter (where state = 'ready'), count(*) filter (where state = 'delayed'),
                                     count(*) filter (where state not in ('ready', 'delayed'))]
                          from (select queue, state from trunkline.messages
                                union all select queue, state from trunkline.dead_letters) m where queue = ?""", name).getArray();
        Tally.requireCount("ready messages", ready, found[0]);
        Tally.requireCount("delayed messages", delayed, found[1]);
        Tally.requireCount("leased, waiting or dead messages", 0, found[2]);
    }
}
