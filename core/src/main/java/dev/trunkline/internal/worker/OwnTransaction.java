package dev.trunkline.internal.worker;

import dev.trunkline.internal.Borrowed;
import dev.trunkline.internal.Database;
import dev.trunkline.internal.Sql;
import java.sql.Connection;

/** A handler's transaction on a connection that the library borrows. */
final class OwnTransaction implements HandlerTransaction {
    private final Borrowed borrowed;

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
                Database.PATIENCE, connection -> acknowledgement.thenCommit().list(connection, row -> true));
    }

    @Override
    public void close() {
        borrowed.close();
    }
}
