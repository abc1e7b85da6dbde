package dev.trunkline;

import dev.trunkline.internal.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How many messages a queue has in each state.
 *
 * @param waiting those that wait for their key
 * @param oldestReadyAge how long the oldest ready message has been ready, or zero if there is none
 * @param estimated whether a count was too large to be made exactly, as one over 100,000 is, and comes from a sample
 */
public record QueueStats(
        String queue,
        long ready,
        long delayed,
        long leased,
        long waiting,
        long dead,
        Duration oldestReadyAge,
        boolean paused,
        boolean estimated) {

    static Sql query(@Nullable String queue) {
        return new Sql("""
                select queue, ready, delayed, leased, waiting, dead, date_part('epoch', oldest_ready_age) * 1000, paused,
                       estimated <> '{}'
                  from trunkline.stats(?)""", queue);
    }

    static QueueStats read(ResultSet row) throws SQLException {
        return new QueueStats(
                row.getString(1),
                row.getLong(2),
                row.getLong(3),
                row.getLong(4),
                row.getLong(5),
                row.getLong(6),
                Duration.ofMillis(Math.round(row.getDouble(7))),
                row.getBoolean(8),
                row.getBoolean(9));
    }
}
