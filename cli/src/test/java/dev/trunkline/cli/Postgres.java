package dev.trunkline.cli;

import dev.trunkline.embedded.Programs;
import dev.trunkline.embedded.TemporaryPostgres;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** The server that this module's tests share. */
public final class Postgres {
    private static TemporaryPostgres server;

    private Postgres() {}

    public static synchronized String newDatabase() throws IOException, SQLException {
        if (server == null) {
            server = TemporaryPostgres.start(Programs.bundled(), "fsync = off");
        }
        return server.newDatabase();
    }

    static String inPsqlSpelling(String url) {
        return url.replaceFirst("jdbc:postgresql://(.*)\\?user=(.*)&password=(.*)", "postgres://$2:$3@$1");
    }

    /** The first value of the answer. */
    static String query(String url, String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            return rows.next() ? rows.getString(1) : null;
        }
    }

    static void execute(String url, String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
