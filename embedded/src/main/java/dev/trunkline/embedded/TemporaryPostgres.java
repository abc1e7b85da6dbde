package dev.trunkline.embedded;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * A PostgreSQL in a temporary folder: on loopback, behind a generated password, with fsync on unless a setting says
 * otherwise. Its data goes when it is closed or the JVM ends.
 */
public final class TemporaryPostgres implements AutoCloseable {
    private final Programs programs;
    private final Path home = Files.createTempDirectory("trunkline-postgres");
    private final Path data = home.resolve("data");
    private final String password = UUID.randomUUID().toString();
    private final int port = freePort();
    private int databases;

    private TemporaryPostgres(Programs programs) throws IOException {
        this.programs = programs;
    }

    /** Starts a server. Each setting is a line of {@code postgresql.conf}. */
    public static TemporaryPostgres start(Programs programs, String... settings) throws IOException {
        var server = new TemporaryPostgres(programs);
        Runtime.getRuntime().addShutdownHook(new Thread(server::close));
        server.create(settings);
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
        programs.run("pg_ctl", "stop", "--pgdata", data.toString(), "--mode", "immediate");
    }

    /** Starts the server on the data that it has. */
    public synchronized void resume() throws IOException {
        Path log = home.resolve("log");
        try {
            programs.run("pg_ctl", "start", "--pgdata", data.toString(), "--log", log.toString());
        } catch (IOException e) {
            throw new IOException(e.getMessage() + Files.readString(log), e);
        }
    }

    @Override
    public synchronized void close() {
        try {
            if (Files.exists(data.resolve("postmaster.pid"))) {
                crash();
            }
            if (Files.exists(home)) {
                Folders.delete(home);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private synchronized void create(String... settings) throws IOException {
        Path passwordFile = Files.writeString(home.resolve("password"), password);
        programs.run(
                "initdb",
                "--pgdata=" + data,
                "--username=postgres",
                "--pwfile=" + passwordFile,
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--locale=C",
                "--no-sync");
        List<String> lines = new ArrayList<>(
                List.of("listen_addresses = '127.0.0.1'", "port = " + port, "unix_socket_directories = ''"));
        lines.addAll(List.of(settings));
        Files.write(data.resolve("postgresql.conf"), lines, StandardOpenOption.APPEND);
    }

    private static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
