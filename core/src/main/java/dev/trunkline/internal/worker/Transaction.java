package dev.trunkline.internal.worker;

import static java.util.Objects.requireNonNull;

import dev.trunkline.TrunklineException;
import dev.trunkline.internal.Borrowed;
import dev.trunkline.internal.Observers;
import dev.trunkline.internal.Sql;
import dev.trunkline.internal.SqlErrors;
import dev.trunkline.internal.Threads;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The transaction of one call of a handler. It commits with the acknowledgement, and in no other way. */
final class Transaction implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Transaction.class);

    /** See {@code _refuse_commit} in exactly_once.sql. */
    private static final Sql GUARD = new Sql("set transaction isolation level read committed")
            .then(new Sql("declare trunkline_guard no scroll cursor with hold for select trunkline._refuse_commit()"));

    /** The fault is the database's or the pool's, and the handler was not called. */
    static final class NotBegun extends Exception {
        private static final long serialVersionUID = 1;

        NotBegun(RuntimeException cause) {
            super(cause.getMessage(), cause);
        }
    }

    private final HandlerTransaction open;
    private final Connection connection;
    private final Run run;
    private volatile @Nullable IllegalStateException misuse;
    private volatile boolean closed;

    private Transaction(HandlerTransaction open, Run run) {
        this.open = open;
        this.run = run;
        connection = open.connection();
    }

    static Transaction begin(Supplier<HandlerTransaction> transactions, Run run) throws NotBegun {
        HandlerTransaction open = null;
        Transaction transaction = null;
        try {
            open = transactions.get();
            transaction = new Transaction(open, run);
            run.onStop(transaction::abortSoon);
            Borrowed.call(transaction.connection, connection -> GUARD.list(connection, row -> true));
            return transaction;
        } catch (RuntimeException e) {
            if (transaction != null) {
                transaction.close();
            } else if (open != null) {
                open.close();
            }
            throw new NotBegun(e);
        }
    }

    /** The connection, less the calls that would end the transaction. */
    Connection forHandler() {
        return (Connection) Proxy.newProxyInstance(
                Connection.class.getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
                    if (method.getDeclaringClass() != Object.class) {
                        refuseMisuse(method, arguments);
                    }
                    try {
                        return method.getName().equals("equals")
                                ? proxy == arguments[0]
                                : method.invoke(connection, arguments);
                    } catch (InvocationTargetException e) {
                        throw requireNonNull(e.getCause());
                    }
                });
    }

    private void refuseMisuse(Method method, Object @Nullable [] arguments) {
        if (closed) {
            throw new IllegalStateException(
                    "the handler's transaction has ended. Use the connection only during the call.");
        }
        boolean endsTransaction = switch (method.getName()) {
            case "commit", "close", "abort" -> true;
            case "rollback" -> arguments == null;
            case "setAutoCommit" -> (Boolean) requireNonNull(arguments)[0];
            default -> false;
        };
        if (endsTransaction) {
            var refusal = new IllegalStateException("a transactional handler may not call " + method.getName()
                    + " on its connection. Return to commit, or throw to roll back.");
            // Remembered, should the handler swallow it.
            misuse = refusal;
            throw refusal;
        }
    }

    void commitWithAck(List<Claimed> accepted, Observers observers) {
        IllegalStateException refusal = misuse;
        if (refusal != null) {
            throw refusal;
        }
        // Decided beforehand, or a heartbeat might find them gone and take them for lost.
        if (!run.decide(accepted, Outcome.COMMITTED)) {
            return;
        }
        Sql acknowledgement = new Sql("close trunkline_guard")
                .then(new Sql(
                        "select trunkline._ack_all(?, ?, ?, ?)",
                        run.queue(),
                        Claimed.ids(accepted),
                        Claimed.tokens(accepted),
                        Claimed.idsToArchive(accepted)));
        try {
            open.commitAfter(acknowledgement);
            observers.acknowledged(run.queue(), accepted.size());
        } catch (RuntimeException e) {
            run.undecide(accepted);
            switch (SqlErrors.state(e)) {
                case "TL001" -> {
                    LOG.warn(
                            "Rolled back the work on queue {}: a message has a new holder or was cancelled",
                            run.queue());
                    run.releaseRest();
                }
                case "34000" ->
                    throw new IllegalStateException(
                            "the handler ended its transaction, so nothing was committed. Return to commit, or throw to roll back.",
                            e);
                case "25P02" ->
                    throw new IllegalStateException(
                            "the handler went on after a SQL error, which had aborted its transaction. Throw the error, or roll back to a savepoint.",
                            e);
                default ->
                    throw new TrunklineException(
                            "the handler's transaction could not be committed: " + e.getMessage(), e);
            }
        }
    }

    /** An interrupt does not end a statement. On a thread of its own, since the watchdog must never wait. */
    private void abortSoon() {
        Threads.start("abort", this::abort);
    }

    private synchronized void abort() {
        if (closed) {
            return;
        }
        try {
            connection.unwrap(PGConnection.class).cancelQuery();
        } catch (SQLException e) {
            LOG.debug("A handler's statement could not be cancelled", e);
        }
        Borrowed.discard(connection);
    }

    @Override
    public synchronized void close() {
        closed = true;
        open.close();
    }
}
