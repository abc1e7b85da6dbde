package dev.trunkline.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trunkline.internal.db.Sql;
import dev.trunkline.internal.schema.Schema;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One connection, as a person at psql has it. Errors come as {@link Refusal}. */
public class Session implements AutoCloseable {
    /** An error from the database, with its hint in the message. */
    public static final class Refusal extends RuntimeException {
        private static final long serialVersionUID = 1;

        Refusal(SQLException cause) {
            super(cause.getSQLState() + " " + cause.getMessage(), cause);
        }
    }

    private final Connection connection;

    public Session(String url) {
        try {
            connection = DriverManager.getConnection(url + "&stringtype=unspecified");
        } catch (SQLException e) {
            throw new Refusal(e);
        }
    }

    public Connection connection() {
        return connection;
    }

    public <R> List<R> list(Sql.Row<R> reader, String sql, Object... parameters) {
        try {
            return new Sql(sql, parameters).list(connection, reader);
        } catch (SQLException e) {
            throw new Refusal(e);
        }
    }

    public void run(String sql, Object... parameters) {
        list(row -> true, sql, parameters);
    }

    public void runScript(String script) {
        try {
            Schema.run(connection, script);
        } catch (SQLException e) {
            throw new Refusal(e);
        }
    }

    /** Runs a script, and returns the notices and warnings that psql would show. */
    public List<String> noticesOf(String script) {
        try (Statement statement = connection.createStatement()) {
            statement.execute(script);
            return Stream.iterate(statement.getWarnings(), Objects::nonNull, SQLWarning::getNextWarning)
                    .map(SQLWarning::getMessage)
                    .toList();
        } catch (SQLException e) {
            throw new Refusal(e);
        }
    }

    /** Each row as its columns' text, joined by "|". */
    public List<String> rows(String sql, Object... parameters) {
        return list(
                row -> {
                    List<String> columns = new ArrayList<>();
                    for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
                        Object value = row.getObject(i);
                        columns.add(value instanceof Boolean ? value.toString() : row.getString(i));
                    }
                    return String.join("|", columns);
                },
                sql,
                parameters);
    }

    public String text(String sql, Object... parameters) {
        List<String> rows = rows(sql, parameters);
        assertThat(rows).as(sql).hasSize(1);
        return rows.get(0);
    }

    public boolean is(String sql, Object... parameters) {
        return Boolean.parseBoolean(text(sql, parameters));
    }

    public long number(String sql, Object... parameters) {
        return Long.parseLong(text(sql, parameters));
    }

    public List<Long> numbers(String sql, Object... parameters) {
        return list(row -> row.getLong(1), sql, parameters);
    }

    /** Runs a statement, and returns how many pages it touched, those of the functions that it calls included. */
    public long buffers(String sql) {
        JsonNode plan = JsonMapper.shared()
                .readTree(text("explain (analyze, buffers, format json) " + sql))
                .get(0)
                .get("Plan");
        return plan.get("Shared Hit Blocks").asLong()
                + plan.get("Shared Read Blocks").asLong();
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw new Refusal(e);
        }
    }
}
