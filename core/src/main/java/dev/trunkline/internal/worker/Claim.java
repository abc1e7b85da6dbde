package dev.trunkline.internal.worker;

import dev.trunkline.internal.Sql;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * What one call of {@code _poll} returned.
 *
 * @param stoppedEarly it returned fewer messages than it might have, and another call would find more
 * @param askedAt the monotonic clock just before the call: the leases began no earlier
 */
record Claim(List<Claimed> messages, boolean stoppedEarly, long askedAt) {
    private static final String HOLDER =
            hostName() + ":" + ProcessHandle.current().pid();

    /** Take up to {@code share} messages from this queue. */
    record Turn(String queue, int share) {}

    /** See {@code _claim} in receive.sql. */
    enum Caution {
        NONE,
        WARY,
        NO_SUSPECTS
    }

    /** Makes the statements {@code before} and the claim in one round trip and one commit. */
    static Claim make(Connection connection, List<Sql> before, List<Turn> turns, int max, Caution caution)
            throws SQLException {
        String[] queues = turns.stream().map(Turn::queue).toArray(String[]::new);
        var poll = new Sql(
                "select * from trunkline._poll(?, ?, ?, ?, ?, ?)",
                queues,
                turns.stream().mapToInt(Turn::share).toArray(),
                max,
                HOLDER,
                caution != Caution.NONE,
                caution == Caution.NO_SUSPECTS);
        Sql all =
                before.stream().reduce(Sql::then).map(first -> first.then(poll)).orElse(poll);
        List<Claimed> messages = new ArrayList<>();
        long askedAt = System.nanoTime();
        List<Boolean> wasMessage = all.commit(connection, row -> read(row, queues, messages));
        return new Claim(messages, wasMessage.contains(false), askedAt);
    }

    private static boolean read(ResultSet row, String[] queues, List<Claimed> messages) throws SQLException {
        long id = row.getLong(2);
        if (row.wasNull()) {
            return false;
        }
        messages.add(new Claimed(
                queues[row.getInt(1)],
                id,
                row.getLong(3),
                row.getInt(4),
                row.getString(5),
                row.getString(6),
                row.getString(7),
                row.getLong(8),
                row.getLong(9),
                row.getLong(10),
                row.getBoolean(11)));
        return true;
    }

    private static String hostName() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            return "unknown-host";
        }
    }
}
