package dev.trunkline.spring;

import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * The connections of one pool that Spring has bound to this thread. Not each has a transaction: {@code JdbcTemplate}
 * binds one for the length of any manager's transaction, and nobody commits that. The thread's flags, such as
 * {@code isActualTransactionActive}, do not help, since they describe the innermost manager, whatever it manages.
 */
record BoundConnections(DataSource pool) {
    /** Those that a transaction manager bound. Each stays bound until the callbacks after its end have run. */
    List<ConnectionHolder> ofTransactions() {
        List<ConnectionHolder> found = new ArrayList<>();
        for (DataSource key : keys()) {
            // JPA's and Hibernate's managers set neither flag. JdbcTemplate sets the first, and JDBC's manager both.
            if (TransactionSynchronizationManager.getResource(key) instanceof ConnectionHolder holder
                    && (!holder.isSynchronizedWithTransaction() || new JdbcProbe(key).seesTransaction())) {
                found.add(holder);
            }
        }
        return found;
    }

    /** The one bound under the pool itself, with a transaction or without. */
    @Nullable
    ConnectionHolder ofPool() {
        return TransactionSynchronizationManager.getResource(pool) instanceof ConnectionHolder holder
                        && holder.getConnectionHandle() != null
                ? holder
                : null;
    }

    private List<DataSource> keys() {
        List<DataSource> keys = new ArrayList<>();
        for (Object key : TransactionSynchronizationManager.getResourceMap().keySet()) {
            if (key instanceof DataSource proxy
                    && !pool.equals(proxy)
                    && pool.equals(DataSourceProxies.poolBehind(proxy))) {
                keys.add(proxy);
            }
        }
        keys.add(pool);
        return keys;
    }

    /** Only a manager may ask a holder whether it has a transaction. This one begins none. */
    private static final class JdbcProbe extends DataSourceTransactionManager {
        private static final long serialVersionUID = 1;

        private final transient DataSource key;

        JdbcProbe(DataSource key) {
            this.key = key;
        }

        /** The usual setter would swap a transaction-aware proxy for its target, which has another holder. */
        @Override
        protected DataSource obtainDataSource() {
            return key;
        }

        boolean seesTransaction() {
            return isExistingTransaction(doGetTransaction());
        }
    }
}
