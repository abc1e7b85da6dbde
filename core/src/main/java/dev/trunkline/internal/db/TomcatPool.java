package dev.trunkline.internal.db;

import static java.util.Objects.requireNonNullElse;

import java.sql.Connection;
import java.sql.SQLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** All but the latest Tomcat JDBC hands a dead connection out again, even an aborted one, unless told by its own API. */
final class TomcatPool {
    private static final Logger LOG = LoggerFactory.getLogger(TomcatPool.class);
    private static final String ENTRY = "org.apache.tomcat.jdbc.pool.PooledConnection";

    private TomcatPool() {}

    /** What makes the pool replace this connection once it is closed. With any other pool it does nothing. */
    static Runnable evictionOf(Connection connection) {
        try {
            ClassLoader loader =
                    requireNonNullElse(connection.getClass().getClassLoader(), TomcatPool.class.getClassLoader());
            Class<?> type = Class.forName(ENTRY, false, loader);
            Object entry = connection.unwrap(type);
            return () -> evict(type, entry);
        } catch (ClassNotFoundException | SQLException anotherPool) {
            return () -> {};
        }
    }

    private static void evict(Class<?> type, Object entry) {
        try {
            type.getMethod("setDiscarded", boolean.class).invoke(entry, true);
        } catch (ReflectiveOperationException | RuntimeException e) {
            LOG.warn("Tomcat's pool could not be told of a dead connection. Set its testOnBorrow.", e);
        }
    }
}
