package dev.trunkline.spring;

import dev.trunkline.internal.db.BorrowedConnection;
import dev.trunkline.internal.db.Sql;
import dev.trunkline.internal.handler.HandlerTransaction;
import java.sql.Connection;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;

/** A handler's transaction, begun by the application's manager, so that {@code JdbcTemplate} and JPA take part. */
final class ManagedTransaction implements HandlerTransaction {
    private static final Logger LOG = LoggerFactory.getLogger(ManagedTransaction.class);

    /** Spring's commit is a round trip of its own. A worker that freezes before it must not keep its messages locked. */
    private static final Sql END_IF_FROZEN = new Sql("set local idle_in_transaction_session_timeout = '30s'");

    private final PlatformTransactionManager manager;
    private final TransactionStatus status;
    private final BoundConnections bound;

    ManagedTransaction(PlatformTransactionManager manager, TransactionDefinition definition, BoundConnections bound) {
        this.manager = manager;
        this.bound = bound;
        status = manager.getTransaction(definition);
    }

    @Override
    public Connection connection() {
        List<ConnectionHolder> open = bound.ofTransactions();
        if (open.isEmpty()) {
            throw new IllegalArgumentException(
                    "its transaction manager does not work on Trunkline's data source, so its writes cannot commit with"
                            + " the acknowledgement. Name the right manager, or move @Transactional to a method that it calls.");
        }
        return open.get(0).getConnection();
    }

    /** Else JPA's writes could wait for rows while the messages are locked. */
    @Override
    public void flush() {
        status.flush();
    }

    @Override
    public void commitAfter(Sql acknowledgement) {
        BorrowedConnection.call(
                connection(), connection -> END_IF_FROZEN.then(acknowledgement).list(connection, row -> true));
        manager.commit(status);
    }

    @Override
    public void close() {
        try {
            if (!status.isCompleted()) {
                manager.rollback(status);
            }
        } catch (RuntimeException e) {
            LOG.debug("A handler's transaction ended with its connection", e);
        }
    }
}
