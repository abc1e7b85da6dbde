package dev.trunkline.bench.rig;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.LongStream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A database for one measurement, and the pool through which a contender reaches it. */
public final class Database implements AutoCloseable {
    private final HikariDataSource pool;
    private final @Nullable String droppedFrom;

    private Database(String url, int poolSize, @Nullable String droppedFrom) throws SQLException {
        this.droppedFrom = droppedFrom;
        pool = fullPool(url, poolSize);
    }

    /** A new database on the server of that URL. Closing drops it. */
    public static Database beside(String url, int poolSize) throws SQLException {
        String name = "bench_" + UUID.randomUUID().toString().replace("-", "");
        executeOn(url, "create database " + name + " template template0");
        return new Database(url.replaceFirst("(//[^/]*/)[^?]*", "$1" + name), poolSize, url);
    }

    /** One that is there already, and stays. */
    public static Database at(String url, int poolSize) throws SQLException {
        return new Database(url, poolSize, null);
    }

    /** A pool whose connections are all open, so that none is opened while a clock runs. */
    public static HikariDataSource fullPool(String url, int size) throws SQLException {
        var pool = new HikariDataSource();
        pool.setJdbcUrl(url);
        pool.setMaximumPoolSize(size);
        List<Connection> borrowed = new ArrayList<>();
        while (borrowed.size() < size) {
            borrowed.add(pool.getConnection());
        }
        for (Connection connection : borrowed) {
            connection.close();
        }
        return pool;
    }

    public DataSource pool() {
        return pool;
    }

    public String url() {
        return pool.getJdbcUrl();
    }

    /** Runs a statement in a commit of its own. */
    public void execute(String sql, @Nullable Object... parameters) throws SQLException {
        try (Connection connection = pool.getConnection();
                PreparedStatement statement = prepare(connection, sql, parameters)) {
            statement.execute();
        }
    }

    public void runScript(String sql) throws SQLException {
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
        }
    }

    /** The first value of a query's first row. */
    public <T> T value(Class<T> type, String sql, @Nullable Object... parameters) throws SQLException {
        try (Connection connection = pool.getConnection();
                PreparedStatement statement = prepare(connection, sql, parameters);
                ResultSet row = statement.executeQuery()) {
            row.next();
            return row.getObject(1, type);
        }
    }

    /** The first value of each row. */
    public long[] ids(String sql, @Nullable Object... parameters) throws SQLException {
        try (Connection connection = pool.getConnection()) {
            return ids(connection, sql, parameters);
        }
    }

    static long[] ids(Connection connection, String sql, @Nullable Object... parameters) throws SQLException {
        LongStream.Builder ids = LongStream.builder();
        try (PreparedStatement statement = prepare(connection, sql, parameters);
                ResultSet row = statement.executeQuery()) {
            while (row.next()) {
                ids.add(row.getLong(1));
            }
        }
        return ids.build().toArray();
    }

    /** Does the work that a fill leaves to the server, which would otherwise land in the measurement. */
    public void settle() throws SQLException {
        execute("vacuum analyze");
        execute("checkpoint");
    }

    public static PreparedStatement prepare(Connection connection, String sql, @Nullable Object... parameters)
            throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int i = 0; i < parameters.length; i++) {
            statement.setObject(i + 1, parameters[i]);
        }
        return statement;
    }

    @Override
    public void close() throws SQLException {
        String name = value(String.class, "select current_database()::text");
        pool.close();
        if (droppedFrom != null) {
            executeOn(droppedFrom, "drop database " + name + " with (force)");
        }
    }

    private static void executeOn(String url, String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
