package dev.trunkline.testkit;

import com.zaxxer.hikari.HikariDataSource;
import dev.trunkline.TrunklineException;
import dev.trunkline.embedded.Programs;
import dev.trunkline.embedded.TemporaryPostgres;
import java.io.IOException;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** This JVM's PostgreSQL, started at first use. Its connections are kept, as a new one compiles every function anew. */
final class Embedded {
    private static @Nullable TemporaryPostgres server;
    private static @Nullable HikariDataSource pool;

    private Embedded() {}

    static synchronized DataSource pool() {
        if (pool == null) {
            String url = newDatabase();
            pool = new HikariDataSource();
            pool.setJdbcUrl(url);
            pool.setMinimumIdle(0);
            pool.setMaximumPoolSize(20);
        }
        return pool;
    }

    static synchronized String newDatabase() {
        try {
            if (server == null) {
                server =
                        TemporaryPostgres.startForAnyDriver(Programs.bundled(), "fsync = off", "max_connections = 300");
            }
            return server.newDatabase();
        } catch (IOException | SQLException e) {
            throw new TrunklineException("the embedded PostgreSQL does not run: " + e.getMessage(), e);
        }
    }
}
