package dev.trunkline.internal.db;

import dev.trunkline.TrunklineException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A connection from the application's pool, in autocommit mode until it goes back as it came. */
public final class BorrowedConnection implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(BorrowedConnection.class);

    private final Connection connection;
    private final Reachability reachability;
    private final boolean autoCommit;
    private int networkTimeout = -1;

    BorrowedConnection(Connection connection, Reachability reachability) throws SQLException {
        this.connection = connection;
        this.reachability = reachability;
        try {
            autoCommit = connection.getAutoCommit();
            if (!autoCommit) {
                refuseCallersTransaction();
                connection.setAutoCommit(true);
            }
        } catch (SQLException | RuntimeException e) {
            if (e instanceof SQLException broken && SqlErrors.spoilsConnection(broken)) {
                discard(connection);
            }
            connection.close();
            throw e;
        }
    }

    public <R> R call(Duration socketTimeout, Database.Work<R> work) {
        return call(connection -> {
            if (networkTimeout < 0) {
                networkTimeout = connection.getNetworkTimeout();
            }
            // The application may have chosen a shorter one.
            int millis = (int) socketTimeout.toMillis();
            connection.setNetworkTimeout(Runnable::run, networkTimeout > 0 ? Math.min(networkTimeout, millis) : millis);
            return work.on(connection);
        });
    }

    public <R> R call(Database.Work<R> work) {
        try {
            return call(connection, work);
        } catch (TrunklineException e) {
            if (SqlErrors.outOfReach(e)) {
                reachability.lostConnection();
            }
            throw e;
        }
    }

    /** Translates the work's error, and drops a connection that it spoilt. */
    public static <R> R call(Connection connection, Database.Work<R> work) {
        try {
            return work.on(connection);
        } catch (SQLException e) {
            if (SqlErrors.spoilsConnection(e)) {
                discard(connection);
            }
            throw SqlErrors.translate(e);
        }
    }

    public void discard() {
        discard(connection);
    }

    /** Cuts the connection, so that the pool replaces it. May be called from any thread. */
    public static void discard(Connection connection) {
        try {
            Runnable evict = TomcatPool.evictionOf(connection);
            try {
                connection.abort(Runnable::run);
            } finally {
                evict.run();
            }
            // Most pools learn of a dead connection only from an error.
            connection.createStatement().close();
        } catch (SQLException e) {
            LOG.trace("Dropped a connection", e);
        }
    }

    @Override
    public void close() {
        try (connection) {
            restoreOrDiscard();
        } catch (SQLException e) {
            LOG.debug("The pool did not take a connection back", e);
        }
    }

    private void restoreOrDiscard() {
        try {
            if (!connection.isClosed()) {
                if (inTransaction()) {
                    new Sql("rollback").execute(connection);
                }
                if (networkTimeout >= 0) {
                    connection.setNetworkTimeout(Runnable::run, networkTimeout);
                }
                connection.setAutoCommit(autoCommit);
            }
        } catch (SQLException e) {
            LOG.debug("A connection broke on its way back to the pool", e);
            discard();
        }
    }

    private boolean inTransaction() throws SQLException {
        return connection.unwrap(BaseConnection.class).getTransactionState() != TransactionState.IDLE;
    }

    /** Turning autocommit on commits. A pool's own set-up may leave a transaction open, but one with no writes. */
    private void refuseCallersTransaction() throws SQLException {
        var written = new Sql("select 1 where pg_current_xact_id_if_assigned() is not null");
        if (inTransaction() && !written.list(connection, row -> true).isEmpty()) {
            throw new TrunklineException(
                    "the data source gave a connection in the middle of a transaction, which Trunkline will not commit."
                            + " Open Trunkline on the pool itself, and use send(connection, body) to join a transaction.",
                    null);
        }
    }
}
