package dev.trunkline.cli.database;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool.PoolInitializationException;
import dev.trunkline.cli.shell.Failure;
import dev.trunkline.internal.db.Database;
import dev.trunkline.internal.schema.Schema;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.postgresql.Driver;
import org.postgresql.ds.PGSimpleDataSource;

/** A database's address, in psql's spelling or the JDBC driver's. No message here quotes it: it may hold a password. */
public final class DatabaseUrl {
    // Not java.net.URI, which refuses several hosts, and a host with an underscore.
    private static final Pattern PSQL =
            Pattern.compile("postgres(?:ql)?://(?:(?<user>[^:/@]*)(?::(?<password>[^/@]*))?@)?"
                    + "(?<hosts>[^/?@]*)/?(?<database>[^?@]*)(?:\\?(?<parameters>[^@]*))?");
    private static final Pattern JDBC = Pattern.compile("jdbc:postgresql:[^?@]*(\\?.*)?");

    private final String jdbc;
    private final String server;
    private final boolean local;

    private DatabaseUrl(String jdbc, String server, boolean local) {
        this.local = local;
        this.jdbc = jdbc;
        this.server = server;
    }

    /** {@code source} is where the user gave the URL. */
    public static DatabaseUrl parse(String source, String url) {
        Matcher psql = PSQL.matcher(url.strip());
        String jdbc = psql.matches() ? toJdbc(psql) : url.strip();
        Properties parts = JDBC.matcher(jdbc).matches() ? Driver.parseURL(jdbc, null) : null;
        if (parts == null) {
            throw new IllegalArgumentException(source + " is not a PostgreSQL URL. Give postgres://user@host/database"
                    + " or jdbc:postgresql://host/database?user=name. In a password, write @ as %40, / as %2F and %"
                    + " as %25.");
        }
        return new DatabaseUrl(jdbc, parts.getProperty("PGHOST") + ":" + parts.getProperty("PGPORT"), false);
    }

    /** The local PostgreSQL, where connecting also installs or upgrades the schema. */
    public static DatabaseUrl local(String url) {
        DatabaseUrl parsed = parse("the local PostgreSQL's address", url);
        return new DatabaseUrl(parsed.jdbc, parsed.server, true);
    }

    public String jdbc() {
        return jdbc;
    }

    /** A pool that has made its first connection. */
    public HikariDataSource connect() {
        var dataSource = new PGSimpleDataSource();
        dataSource.setApplicationName("trunkline");
        dataSource.setUrl(jdbc);
        var config = new HikariConfig();
        config.setDataSource(dataSource);
        config.setMinimumIdle(1);
        try {
            var pool = new HikariDataSource(config);
            return local ? migrated(pool) : pool;
        } catch (PoolInitializationException e) {
            Throwable refusal = Objects.requireNonNullElse(e.getCause(), e);
            throw new Failure("cannot connect to " + server + ": "
                    + (refusal.getCause() instanceof UnknownHostException ? "unknown host" : refusal.getMessage()));
        }
    }

    private static HikariDataSource migrated(HikariDataSource pool) {
        try {
            Schema.migrate(new Database(pool));
            return pool;
        } catch (RuntimeException e) {
            pool.close();
            throw e;
        }
    }

    private static String toJdbc(Matcher psql) {
        List<String> parameters = new ArrayList<>();
        for (String name : List.of("user", "password")) {
            if (psql.group(name) != null) {
                parameters.add(name + "=" + psql.group(name).replace("&", "%26"));
            }
        }
        if (psql.group("parameters") != null) {
            parameters.add(psql.group("parameters"));
        }
        String url = "jdbc:postgresql://" + psql.group("hosts") + "/" + psql.group("database") + "?"
                + String.join("&", parameters);
        // To psql a plus is a plus. To the driver it is a space.
        return url.replace("+", "%2B");
    }
}
