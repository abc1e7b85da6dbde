package dev.trunkline.cli.demo;

import com.zaxxer.hikari.HikariDataSource;
import dev.trunkline.MessageQueue;
import dev.trunkline.QueueStats;
import dev.trunkline.Trunkline;
import dev.trunkline.Worker;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;

/** What scenes share: the queues, the narrator, and a ledger table in which handlers record their work. */
final class Stage implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    final String url;
    final Narrator narrator;
    final Trunkline trunkline;
    final HikariDataSource pool = new HikariDataSource();

    Stage(String url, Narrator narrator) throws SQLException {
        this.url = url;
        this.narrator = narrator;
        pool.setJdbcUrl(url);
        pool.setMinimumIdle(1);
        // On Ctrl-C the server goes too, so there is nothing to drain for.
        trunkline = Trunkline.open(pool, options -> options.closeOnExit(false));
        text("create table if not exists ledger (event text not null, item bigint not null)");
    }

    /** A handler's effect. The ledger has no key, so work that is done twice shows twice. */
    void record(String event, long item) throws SQLException {
        text("insert into ledger values (?, ?)", event, item);
    }

    /** How often the event was recorded. */
    long times(String event) throws SQLException {
        return number("select count(*) from ledger where event = ?", event);
    }

    /** For how many different items the event was recorded. */
    long items(String event) throws SQLException {
        return number("select count(distinct item) from ledger where event = ?", event);
    }

    long number(String sql, Object... parameters) throws SQLException {
        return Long.parseLong(text(sql, parameters));
    }

    /** Runs a statement, and returns the first value of its answer, or "" if there is none. */
    String text(String sql, Object... parameters) throws SQLException {
        try (Connection connection = pool.getConnection();
                PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            statement.execute();
            try (ResultSet rows = statement.getResultSet()) {
                return rows != null && rows.next() ? Objects.toString(rows.getString(1), "") : "";
            }
        }
    }

    /** Runs the worker until nothing in the queue is ready, delayed or leased, and then closes it. */
    void drain(MessageQueue<?> queue, Worker worker, Callable<String> status) throws Exception {
        try (worker) {
            watchUntil(() -> isEmpty(queue), status);
        }
    }

    /** Shows the status until the condition holds. */
    void watchUntil(Callable<Boolean> condition, Callable<String> status) throws Exception {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!condition.call()) {
            if (System.nanoTime() - deadline > 0) {
                throw new TimeoutException("the scene is stuck at: " + status.call());
            }
            narrator.status(status.call());
            Thread.sleep(80);
        }
    }

    /** How long until the queue's next message is ready: the end of a backoff, or of a lease. */
    String countdown(MessageQueue<?> queue) throws SQLException {
        return text("""
                select round(greatest(0, extract(epoch from min(visible_at) - clock_timestamp())), 1) || ' s'
                  from trunkline.messages where queue = ?""", queue.name());
    }

    static boolean isEmpty(MessageQueue<?> queue) {
        QueueStats stats = queue.stats();
        return stats.ready() + stats.delayed() + stats.leased() + stats.waiting() == 0;
    }

    @Override
    public void close() {
        try (pool) {
            trunkline.close();
        }
    }
}
