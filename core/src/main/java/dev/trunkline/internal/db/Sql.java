package dev.trunkline.internal.db;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.jdbc.PgConnection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One or more statements with their parameters, sent in one round trip. */
public final class Sql {
    /** Reads the row that the result set stands on. */
    @FunctionalInterface
    public interface Row<R> {
        R read(ResultSet row) throws SQLException;
    }

    /** Reads the rows of a statement that does not give the answer. */
    private record Peek(int statement, Row<?> reader) {}

    public static final Sql BEGIN = new Sql("begin isolation level read committed");

    private static final Logger LOG = LoggerFactory.getLogger(Sql.class);
    private static final Instant EARLIEST = Instant.parse("0001-01-01T00:00:00Z");
    private static final Instant LATEST = Instant.parse("9999-12-31T00:00:00Z");

    private final String text;
    private final List<@Nullable Object> parameters;
    private final int statements;
    private final int answering;
    private final List<Peek> peeks;

    /** Nulls, durations and instants travel as text, so their placeholders need a cast. */
    public Sql(String text, @Nullable Object... parameters) {
        this(text, Arrays.asList(parameters), 1, 0, List.of());
    }

    private Sql(String text, List<@Nullable Object> parameters, int statements, int answering, List<Peek> peeks) {
        this.peeks = peeks;
        this.text = text;
        this.parameters = parameters;
        this.statements = statements;
        this.answering = answering;
    }

    /** For the rest of the transaction, a wait for any one lock fails after this long. Zero is no limit. */
    public static Sql lockTimeout(Duration wait) {
        return new Sql("set local lock_timeout = " + wait.toMillis());
    }

    public static long[] longs(Collection<Long> values) {
        return values.stream().mapToLong(Long::longValue).toArray();
    }

    public static Instant instant(ResultSet row, String column) throws SQLException {
        return row.getObject(column, OffsetDateTime.class).toInstant();
    }

    public static void logWarnings(Statement statement) throws SQLException {
        for (SQLWarning warning = statement.getWarnings(); warning != null; warning = warning.getNextWarning()) {
            if (String.valueOf(warning.getSQLState()).startsWith("01")) {
                LOG.warn("{}", warning.getMessage());
            }
        }
    }

    /** This and then the next, whose rows are the answer. */
    public Sql then(Sql next) {
        List<@Nullable Object> all = new ArrayList<>(parameters);
        all.addAll(next.parameters);
        List<Peek> allPeeks = new ArrayList<>(peeks);
        next.peeks.forEach(later -> allPeeks.add(new Peek(statements + later.statement(), later.reader())));
        return new Sql(
                text + ";" + next.text, all, statements + next.statements, statements + next.answering, allPeeks);
    }

    /** This and then a commit, with the same answer. */
    public Sql thenCommit() {
        return new Sql(text + ";commit", parameters, statements + 1, answering, peeks);
    }

    /** The same, but the rows that are now the answer go to this reader, once the whole round trip has succeeded. */
    public Sql peek(Row<?> reader) {
        List<Peek> all = new ArrayList<>(peeks);
        all.add(new Peek(answering, reader));
        return new Sql(text, parameters, statements, answering, all);
    }

    /** Throws if a parameter has a character that the database cannot store. */
    public void requireStorable(ServerEncoding encoding) {
        if (!encoding.isUnicode()) {
            parameters.stream()
                    .flatMap(value -> value instanceof String[] texts ? Stream.of(texts) : Stream.of(value))
                    .filter(String.class::isInstance)
                    .forEach(text -> encoding.requireStorable((String) text));
        }
    }

    public <R> List<R> list(Connection connection, Row<R> reader) throws SQLException {
        try (PreparedStatement statement = prepare(connection)) {
            int index = 1;
            for (Object parameter : parameters) {
                if (parameter == null || parameter instanceof Duration || parameter instanceof Instant) {
                    statement.setString(index++, parameter == null ? null : spelt(parameter));
                } else {
                    statement.setObject(index++, parameter);
                }
            }
            statement.execute();
            logWarnings(statement);
            for (int skipped = 0; skipped < answering; skipped++) {
                peek(statement, skipped);
                statement.getMoreResults();
            }
            return rows(statement, reader);
        }
    }

    public void execute(Connection connection) throws SQLException {
        list(connection, row -> true);
    }

    /** As a transaction of its own on a connection in autocommit mode, whatever the default isolation level. */
    public Sql alone() {
        return BEGIN.then(this).thenCommit();
    }

    public <R> List<R> commit(Connection connection, Row<R> reader) throws SQLException {
        return alone().list(connection, reader);
    }

    /**
     * With {@code prepareThreshold=-1} the driver describes statements before it runs them, and mixes up the columns of
     * those that share a round trip. A statement takes that setting from its connection as it is made.
     */
    private PreparedStatement prepare(Connection connection) throws SQLException {
        PgConnection driver = statements > 1 && connection.isWrapperFor(PgConnection.class)
                ? connection.unwrap(PgConnection.class)
                : null;
        if (driver == null || !driver.getForceBinary()) {
            return connection.prepareStatement(text);
        }
        int threshold = driver.getPrepareThreshold();
        driver.setForceBinary(false);
        driver.setPrepareThreshold(1);
        try {
            return connection.prepareStatement(text);
        } finally {
            driver.setPrepareThreshold(threshold);
            driver.setForceBinary(true);
        }
    }

    private void peek(Statement statement, int reached) throws SQLException {
        for (Peek wanted : peeks) {
            if (wanted.statement() == reached) {
                rows(statement, wanted.reader());
            }
        }
    }

    private static <R> List<R> rows(Statement statement, Row<R> reader) throws SQLException {
        List<R> all = new ArrayList<>();
        try (ResultSet rows = statement.getResultSet()) {
            while (rows != null && rows.next()) {
                all.add(reader.read(rows));
            }
        }
        return all;
    }

    private static String spelt(Object parameter) {
        if (parameter instanceof Instant time && (time.isBefore(EARLIEST) || time.isAfter(LATEST))) {
            return time.isBefore(EARLIEST) ? "-infinity" : "infinity";
        }
        return parameter.toString();
    }
}
