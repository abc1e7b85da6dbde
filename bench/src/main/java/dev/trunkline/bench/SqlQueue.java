package dev.trunkline.bench;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.stream.LongStream;

/** A queue used through the SQL functions alone, as a program in any language would use it. */
record SqlQueue(String name) {
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Claim(long[] ids, long[] tokens) {}

    /** Sends copies of {@link Body#JSON}, and returns their ids. */
    long[] send(Connection connection, int count) throws SQLException {
        var bodies = new String[count];
        Arrays.fill(bodies, Body.JSON);
        return ids(connection, "select id from trunkline.send_batch(?, ?::jsonb[])", name, bodies);
    }

    /** Fetches whole messages, bodies included. */
    Claim claim(Connection connection, int max) throws SQLException {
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
    void ack(Connection connection, Claim claim) throws SQLException {
        long[] acknowledged =
                ids(connection, "select * from trunkline.ack_batch(?, ?, ?)", name, claim.ids(), claim.tokens());
        Tally.requireCount("messages acknowledged", claim.ids().length, acknowledged.length);
    }

    /** Sends, claims and acknowledges, each in its own commit, and returns how many it acknowledged. */
    int cycle(Database database, Tally tally, int toSend, int toClaim) throws SQLException {
        try (Connection connection = database.pool().getConnection()) {
            tally.sent(send(connection, toSend));
            Claim claim = claim(connection, toClaim);
            ack(connection, claim);
            tally.done(claim.ids());
            return claim.ids().length;
        }
    }

    /** Throws unless the queue holds these messages and no others. */
    void requireLeft(Database database, long ready, long delayed) throws SQLException {
        var found = (Long[]) database.value(java.sql.Array.class, """
                        select array[count(*) filter (where state = 'ready'), count(*) filter (where state = 'delayed'),
                                     count(*) filter (where state not in ('ready', 'delayed'))]
                          from (select queue, state from trunkline.messages
                                union all select queue, state from trunkline.dead_letters) m where queue = ?""", name).getArray();
        Tally.requireCount("ready messages", ready, found[0]);
        Tally.requireCount("delayed messages", delayed, found[1]);
        Tally.requireCount("leased, waiting or dead messages", 0, found[2]);
    }

    static long[] ids(Connection connection, String sql, Object... parameters) throws SQLException {
        LongStream.Builder ids = LongStream.builder();
        try (PreparedStatement statement = Database.prepare(connection, sql, parameters);
                ResultSet row = statement.executeQuery()) {
            while (row.next()) {
                ids.add(row.getLong(1));
            }
        }
        return ids.build().toArray();
    }
}
