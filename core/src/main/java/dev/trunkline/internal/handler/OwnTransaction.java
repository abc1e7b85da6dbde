package dev.trunkline.internal.handler;

import dev.trunkline.internal.db.BorrowedConnection;
import dev.trunkline.internal.db.Database;
import dev.trunkline.internal.db.Sql;
import java.sql.Connection;

/** A handler's transaction on a connection that the library borrows. */
final class OwnTransaction implements HandlerTransaction {
    private final BorrowedConnection borrowed;

    OwnTransaction(Database database) {
        borrowed = database.borrow();
    }

    @Override
    public Connection connection() {
        return borrowed.call(connection -> {
            connection.setAutoCommit(false);
            return connection;
        });
    }

    /** In one round trip, so that a worker that freezes cannot keep its messages locked. */
    @Override
    public void commitAfter(Sql acknowledgement) {
        borrowed.call(
                Database.SOCKET_TIMEOUT,
                connection -> acknowledgement.thenCommit().list(connection, row -> true));
    }

    @Override
    public void close() {
        borrowed.close();
    }
}
