package dev.trunkline.internal.wakeup;

import java.lang.reflect.Field;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.PGStream;
import org.postgresql.core.QueryExecutorBase;
import org.slf4j.LoggerFactory;

/**
 * Gets notifications as soon as they arrive. Having read one, the driver probes the socket for 1 ms in case another
 * follows. It has no setting for that, but skips the probe until a time that it keeps in a private field. Where that
 * field is out of reach, notifications come 1 ms later.
 */
final class PromptNotifications {
    private static final @Nullable Field STREAM = field(QueryExecutorBase.class, "pgStream", PGStream.class);
    private static final @Nullable Field NEXT_PROBE = field(PGStream.class, "nextStreamAvailableCheckTime", long.class);

    private PromptNotifications() {}

    static PGNotification[] await(Connection connection, int timeoutMillis) throws SQLException {
        PGConnection driver = connection.unwrap(PGConnection.class);
        if (STREAM == null
                || NEXT_PROBE == null
                || !(driver instanceof BaseConnection base
                        && base.getQueryExecutor() instanceof QueryExecutorBase executor)) {
            return driver.getNotifications(timeoutMillis);
        }
        try {
            Object stream = STREAM.get(executor);
            long nextProbe = NEXT_PROBE.getLong(stream);
            NEXT_PROBE.setLong(stream, Long.MAX_VALUE);
            try {
                return driver.getNotifications(timeoutMillis);
            } finally {
                // The connection goes back to the application's pool in the end.
                NEXT_PROBE.setLong(stream, nextProbe);
            }
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    private static @Nullable Field field(Class<?> owner, String name, Class<?> type) {
        try {
            Field field = owner.getDeclaredField(name);
            field.setAccessible(true);
            return field.getType() == type ? field : null;
        } catch (NoSuchFieldException | RuntimeException e) {
            LoggerFactory.getLogger(PromptNotifications.class).debug("The driver holds notifications back for 1 ms", e);
            return null;
        }
    }
}
