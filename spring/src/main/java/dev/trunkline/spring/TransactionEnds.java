package dev.trunkline.spring;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.core.PriorityOrdered;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.JdbcTransactionObjectSupport;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Notes when each transaction of the watched managers ends. Spring keeps no such record: in the callbacks after a commit
 * or a rollback the connection looks as it did before, yet nobody will commit it again.
 */
final class TransactionEnds implements TransactionExecutionListener {
    enum Phase {
        OPEN,
        ENDED,
        UNWATCHED
    }

    private static final TransactionEnds LISTENER = new TransactionEnds();

    /** Weak, since no callback comes after the last in which the application may send. */
    private static final ThreadLocal<Map<ConnectionHolder, Phase>> PHASES = ThreadLocal.withInitial(WeakHashMap::new);

    private TransactionEnds() {}

    /** Ahead of the application's own listeners, which may send. */
    static void watch(ConfigurableTransactionManager manager) {
        List<TransactionExecutionListener> listeners = new ArrayList<>(manager.getTransactionExecutionListeners());
        if (!listeners.contains(LISTENER)) {
            listeners.add(0, LISTENER);
            manager.setTransactionExecutionListeners(listeners);
        }
    }

    static Phase phaseOf(ConnectionHolder holder) {
        return PHASES.get().getOrDefault(holder, Phase.UNWATCHED);
    }

    @Override
    public void afterBegin(TransactionExecution transaction, @Nullable Throwable failure) {
        ConnectionHolder holder = failure == null ? holderOf(transaction) : null;
        if (holder == null) {
            return;
        }
        // JDBC's manager takes over the connection of a JPA transaction around it, which goes on afterwards.
        boolean borrowed = PHASES.get().put(holder, Phase.OPEN) == Phase.OPEN;
        if (!borrowed && TransactionSynchronizationManager.isSynchronizationActive()) {
            TransactionSynchronizationManager.registerSynchronization(new FirstCallback(holder));
        }
    }

    @Override
    public void afterCommit(TransactionExecution transaction, @Nullable Throwable failure) {
        endIfUnsynchronized(transaction);
    }

    @Override
    public void afterRollback(TransactionExecution transaction, @Nullable Throwable failure) {
        endIfUnsynchronized(transaction);
    }

    /** A manager with synchronization turned off makes no first callback. */
    private static void endIfUnsynchronized(TransactionExecution transaction) {
        if (transaction instanceof DefaultTransactionStatus status && !status.isNewSynchronization()) {
            ConnectionHolder holder = holderOf(status);
            if (holder != null) {
                PHASES.get().put(holder, Phase.ENDED);
            }
        }
    }

    /** Null for a savepoint, and for a transaction that is not on a JDBC connection. */
    private static @Nullable ConnectionHolder holderOf(TransactionExecution transaction) {
        return transaction instanceof DefaultTransactionStatus status
                        && status.isNewTransaction()
                        && status.getTransaction() instanceof JdbcTransactionObjectSupport jdbc
                        && jdbc.hasConnectionHolder()
                ? jdbc.getConnectionHolder()
                : null;
    }

    /** No sooner than this, since JPA flushes during the commit, and an entity's listener may send. */
    private static final class FirstCallback implements TransactionSynchronization, PriorityOrdered {
        private final ConnectionHolder holder;

        FirstCallback(ConnectionHolder holder) {
            this.holder = holder;
        }

        @Override
        public int getOrder() {
            return HIGHEST_PRECEDENCE;
        }

        @Override
        public void afterCommit() {
            PHASES.get().put(holder, Phase.ENDED);
        }

        @Override
        public void afterCompletion(int status) {
            PHASES.get().put(holder, Phase.ENDED);
        }
    }
}
