package dev.trunkline.spring;

import static java.util.Objects.requireNonNull;

import dev.trunkline.internal.db.SqlErrors;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Finds the transaction that Spring has open on this thread and data source, for a send to join. */
record CallersTransaction(DataSource dataSource) implements Supplier<@Nullable Connection> {
    /** Trunkline's own commits must not land in the caller's transaction. */
    static DataSource poolBehind(DataSource dataSource) {
        return dataSource instanceof TransactionAwareDataSourceProxy proxy
                ? requireNonNull(proxy.getTargetDataSource())
                : dataSource;
    }

    static @Nullable Connection on(DataSource dataSource) {
        // Synchronization has ended for AFTER_COMMIT listeners, though the connection is still bound.
        boolean open = TransactionSynchronizationManager.isActualTransactionActive()
                && TransactionSynchronizationManager.isSynchronizationActive();
        return open && TransactionSynchronizationManager.getResource(dataSource) instanceof ConnectionHolder holder
                ? holder.getConnection()
                : null;
    }

    @Override
    public @Nullable Connection get() {
        Connection connection = on(dataSource);
        if (connection != null) {
            TransactionSynchronizationManager.registerSynchronization(new CommitLateSends(connection));
        }
        return connection;
    }

    /**
     * In an {@code afterCommit} callback the transaction still looks open, yet Spring will not commit again, and a pool
     * with autocommit off would roll the send back. With nothing to commit, the driver makes no round trip.
     */
    private record CommitLateSends(Connection connection) implements TransactionSynchronization {
        @Override
        public void afterCompletion(int status) {
            try {
                if (status == STATUS_COMMITTED && !connection.isClosed() && !connection.getAutoCommit()) {
                    connection.commit();
                }
            } catch (SQLException e) {
                throw SqlErrors.translate(e);
            }
        }
    }
}
