package dev.trunkline.embedded;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.security.SecureRandom;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;
import org.postgresql.util.PasswordUtil;

/**
 * A PostgreSQL in a temporary folder: on loopback, behind a generated password, with fsync on unless a setting says
 * otherwise. Its data goes when it is closed or the JVM ends.
 */
public final class TemporaryPostgres implements AutoCloseable {
    private final Cluster cluster;
    private final String password = UUID.randomUUID().toString();
    private final int port = Ports.free();
    private int databases;

    private TemporaryPostgres(Programs programs) throws IOException {
        cluster = new Cluster(
                programs, Files.createTempDirectory("trunkline-postgres").toAbsolutePath());
    }

    /** Starts a server. Each setting is a line of {@code postgresql.conf}. */
    public static TemporaryPostgres start(Programs programs, String... settings) throws IOException {
        // A random password needs no stretching, which would be most of the cost of each connection.
        return start(programs, 1, settings);
    }

    /** As {@link #start(Programs, String...)}, for an application's own driver, which may insist on the usual stretching. */
    public static TemporaryPostgres startForAnyDriver(Programs programs, String... settings) throws IOException {
        return start(programs, 4096, settings);
    }

    private static TemporaryPostgres start(Programs programs, int passwordRounds, String... settings)
            throws IOException {
        var server = new TemporaryPostgres(programs);
        Runtime.getRuntime().addShutdownHook(new Thread(server::close));
        server.create(passwordRounds, settings);
        server.resume();
        return server;
    }

    /** The JDBC URL of a database on this server, as its superuser. */
    public String url(String database) {
        return "jdbc:postgresql://127.0.0.1:" + port + "/" + database + "?user=postgres&password=" + password;
    }

    /** Makes an empty database and returns its URL. */
    public synchronized String newDatabase() throws SQLException {
        String name = "database_" + ++databases;
        try (Connection connection = DriverManager.getConnection(url("postgres"));
                Statement statement = connection.createStatement()) {
            statement.execute("create database " + name);
        }
        return url(name);
    }

    /** Stops the server as a crash would, with no checkpoint. */
    public synchronized void crash() throws IOException {
        cluster.crash();
    }

    /** Starts the server on the data that it has. */
    public synchronized void resume() throws IOException {
        cluster.start(port);
    }

    @Override
    public synchronized void close() {
        try {
            if (Files.exists(Postmaster.fileIn(cluster.data()))) {
                crash();
            }
            if (Files.exists(cluster.folder())) {
                Folders.delete(cluster.folder());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private synchronized void create(int passwordRounds, String... settings) throws IOException {
        String verifier = PasswordUtil.encodeScramSha256(
                password.toCharArray(), passwordRounds, new SecureRandom().generateSeed(16));
        cluster.create(verifier, false, settings);
    }
}
