package dev.trunkline.internal;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.trunkline.TrunklineException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import javax.sql.DataSource;

/** Borrows connections for the library's own transactions. */
public final class Database {
    /** For the background's short statements: a socket that is silent for this long is dead. */
    public static final Duration PATIENCE = Duration.ofSeconds(30);

    private static final Duration RESERVE_WAIT = Duration.ofSeconds(5);

    @FunctionalInterface
    public interface Work<R> {
        R on(Connection connection) throws SQLException;
    }

    private final DataSource dataSource;
    private final Observers observers = new Observers();

    public Database(DataSource dataSource) {
        this.dataSource = dataSource;
    }

    public DataSource dataSource() {
        return dataSource;
    }

    /** Those who hear what is done on this database. */
    public Observers observers() {
        return observers;
    }

    public <R> List<R> list(Sql sql, Sql.Row<R> reader) {
        return call(connection -> sql.commit(connection, reader));
    }

    public <R> R value(Sql sql, Class<R> type) {
        return list(sql, row -> row.getObject(1, type)).get(0);
    }

    public void execute(Sql sql) {
        list(sql, row -> true);
    }

    /** Whether this role may call the function of that name in the trunkline schema. */
    public boolean mayExecute(String function) {
        return value(
                new Sql("select has_function_privilege(?::regproc, 'execute')", "trunkline." + function),
                Boolean.class);
    }

    /** Does the work on a connection in autocommit mode, however long it takes. */
    public <R> R call(Work<R> work) {
        try (Borrowed borrowed = borrow()) {
            return borrowed.call(work);
        }
    }

    /** As {@link #call}, but gives up on a silent socket. */
    public <R> R callBriefly(Work<R> work) {
        return call(PATIENCE, work);
    }

    <R> R call(Duration patience, Work<R> work) {
        try (Borrowed borrowed = borrow()) {
            return borrowed.call(patience, work);
        }
    }

    public Borrowed borrow() {
        try {
            return new Borrowed(dataSource.getConnection());
        } catch (SQLException e) {
            throw SqlErrors.translate(e);
        }
    }

    /** Borrows a connection to keep, having made sure that the pool has another left for everything else. */
    public Borrowed reserve() {
        var reserved = new CompletableFuture<Borrowed>();
        Thread asking = Threads.start("reserve", () -> {
            Borrowed kept = null;
            try {
                kept = borrow();
                borrow().close();
                if (reserved.complete(kept)) {
                    return;
                }
            } catch (RuntimeException e) {
                reserved.completeExceptionally(e);
            }
            if (kept != null) {
                kept.close();
            }
        });
        try {
            return reserved.orTimeout(RESERVE_WAIT.toMillis(), MILLISECONDS).join();
        } catch (CompletionException e) {
            asking.interrupt();
            Threads.join(asking, Duration.ofSeconds(1));
            throw new TrunklineException(
                    "the connection pool is too small, used up or cannot reach the database. Trunkline keeps one"
                            + " connection for heartbeats and one to listen, and needs another to claim messages: give"
                            + " the pool at least 3, and 2 more than the application uses.",
                    e.getCause());
        }
    }
}
