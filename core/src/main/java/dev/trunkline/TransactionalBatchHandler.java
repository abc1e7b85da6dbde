package dev.trunkline;

import java.sql.Connection;

/** A {@link BatchHandler} with the transaction of a {@link TransactionalHandler}. Each call has its own. */
@FunctionalInterface
public interface TransactionalBatchHandler<T> {
    void handle(Connection tx, Batch<T> batch) throws Exception;
}
