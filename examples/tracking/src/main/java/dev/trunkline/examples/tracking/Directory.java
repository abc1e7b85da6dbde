package dev.trunkline.examples.tracking;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;

/** The tables of names. It stays out of the handler's transaction, so that no cache can hold an id that was rolled back. */
final class Directory {
    /** Added to each query, since on loopback there would be little waiting to save. */
    static final int NETWORK_MILLIS = 1;

    final AtomicLong queries = new AtomicLong();
    private final DataSource database;

    Directory(DataSource database) {
        this.database = database;
    }

    /** Adds the name if it is new. */
    long idOf(Name name) {
        Map<Name, Long> found = query(name.table(), "select name, id from %s where name = ?", name.text());
        if (found.isEmpty()) {
            // The update changes nothing, but returns the row if another worker has just added it.
            found = query(name.table(), """
                    insert into %s (name) values (?)
                    on conflict (name) do update set name = excluded.name returning name, id""", name.text());
        }
        return found.values().iterator().next();
    }

    Map<Name, Long> all() {
        Map<Name, Long> all = new HashMap<>();
        for (Name.Table table : Name.Table.values()) {
            all.putAll(query(table, "select name, id from %s"));
        }
        return all;
    }

    private Map<Name, Long> query(Name.Table table, String sql, String... parameters) {
        queries.incrementAndGet();
        try (var connection = database.getConnection();
                var statement = connection.prepareStatement(sql.replace("%s", table.name()))) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setString(i + 1, parameters[i]);
            }
            LockSupport.parkNanos(MILLISECONDS.toNanos(NETWORK_MILLIS));
            Map<Name, Long> ids = new HashMap<>();
            for (ResultSet row = statement.executeQuery(); row.next(); ) {
                ids.put(new Name(table, row.getString(1)), row.getLong(2));
            }
            return ids;
        } catch (SQLException e) {
            throw new IllegalStateException("a query of " + table + " failed", e);
        }
    }
}
