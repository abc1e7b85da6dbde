package dev.trunkline.internal.handler;

import dev.trunkline.internal.db.Sql;
import java.sql.Connection;

/** An open transaction for one call of a handler: the library's own, or one that a framework manages. */
public interface HandlerTransaction extends AutoCloseable {
    /** With autocommit off, and no statement made yet. */
    Connection connection();

    /** Makes the writes that a framework has held back. They are the handler's, and count towards its timeout. */
    default void flush() {}

    /** Makes this last statement, and commits unless it fails. Its error is thrown as {@code SqlErrors} translates it. */
    void commitAfter(Sql acknowledgement);

    /** Rolls back what is not committed. It does not throw. */
    @Override
    void close();
}
