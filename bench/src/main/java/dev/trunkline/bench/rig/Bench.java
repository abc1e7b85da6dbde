package dev.trunkline.bench.rig;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.trunkline.embedded.Programs;
import dev.trunkline.embedded.TemporaryPostgres;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run of the benchmark: the server that every contender shares, and how large the work is. */
public final class Bench implements AutoCloseable {
    /** Every other setting has PostgreSQL's default. */
    private static final List<String> SETTINGS = List.of(
            "fsync = on",
            "synchronous_commit = on",
            "shared_buffers = 1GB",
            "max_wal_size = 4GB",
            "max_connections = 200");

    /** The longest wait for anything that should happen. After it, the run fails. */
    public static final Duration PATIENCE = Duration.ofMinutes(5);

    private final long started = System.nanoTime();
    private final Peers peers;
    private final boolean quick;
    private final @Nullable Integer chosenRounds;
    private final TemporaryPostgres server;
    private final Set<String> conditions = new LinkedHashSet<>();
    private final Brokers brokers;

    /** One side of a comparison. */
    @FunctionalInterface
    public interface Contender<R> {
        /** Measures once. A warm-up's result is thrown away, so it may be shorter. */
        R measure(boolean warmUp) throws Exception;
    }

    public Bench(Programs programs, Peers peers, boolean quick, @Nullable Integer chosenRounds) throws IOException {
        this.peers = peers;
        this.quick = quick;
        this.chosenRounds = chosenRounds;
        brokers = new Brokers(peers, conditions);
        server = TemporaryPostgres.start(programs, SETTINGS.toArray(String[]::new));
    }

    public Peers peers() {
        return peers;
    }

    public Brokers brokers() {
        return brokers;
    }

    /** The URL of a database with a real PGMQ. */
    public Optional<String> pgmq() throws SQLException {
        String url = peers.pgmqUrl();
        if (url == null) {
            conditions.add("**skipped PGMQ**, since there is no `--pgmq`");
        } else {
            try (Database database = Database.at(url, 1)) {
                String own = conditions().get(0);
                String other = describe(database);
                conditions.add("PGMQ on " + (other.equals(own) ? "a second such server" : other));
            }
        }
        return Optional.ofNullable(url);
    }

    /** The servers of this run, and the peers that it had to skip. */
    public List<String> conditions() throws SQLException {
        try (Database database = newDatabase(1)) {
            return Stream.concat(Stream.of(describe(database)), conditions.stream())
                    .toList();
        }
    }

    private static String describe(Database database) throws SQLException {
        List<String> settings = new ArrayList<>();
        for (String setting : SETTINGS) {
            String name = setting.substring(0, setting.indexOf(' '));
            settings.add(name + " = " + database.value(String.class, "select current_setting(?)", name));
        }
        return "PostgreSQL " + database.value(String.class, "show server_version") + " (" + String.join(", ", settings)
                + ")";
    }

    public boolean quick() {
        return quick;
    }

    /** The first in a real run, and the second under {@code --quick}. */
    public <T> T size(T full, T smoke) {
        return quick ? smoke : full;
    }

    /** An empty database with a pool of this size. Closing drops it. */
    public Database newDatabase(int poolSize) throws SQLException {
        return Database.beside(server.url("postgres"), poolSize);
    }

    /** As {@link #newDatabase}, but on PGMQ's server if there is one, so that both have the same settings and disk. */
    public Database newDatabaseBesidePgmq(int poolSize) throws SQLException {
        return Database.beside(Objects.requireNonNullElse(peers.pgmqUrl(), server.url("postgres")), poolSize);
    }

    /**
     * Warms up each contender, then measures them in turn, with a different one going first in each round. Returns
     * each one's results, in the order of the contenders.
     */
    public <R> List<List<R>> interleave(int usualRounds, List<Contender<R>> contenders) throws Exception {
        return interleave(Duration.ZERO, usualRounds, contenders);
    }

    /** Warms each up for at least this long: on few cores the JIT takes CPU from the database until it is done. */
    public <R> List<List<R>> interleave(Duration warmUp, int usualRounds, List<Contender<R>> contenders)
            throws Exception {
        for (Contender<R> contender : contenders) {
            long warm = System.nanoTime() + warmUp.toNanos();
            if (!quick) {
                do {
                    contender.measure(true);
                } while (System.nanoTime() - warm < 0);
            }
        }
        return interleaveCold(usualRounds, contenders);
    }

    /** With no warm-up, for contenders that start a new JVM in each round. */
    public <R> List<List<R>> interleaveCold(int usualRounds, List<Contender<R>> contenders) throws Exception {
        List<List<R>> results = new ArrayList<>();
        contenders.forEach(contender -> results.add(new ArrayList<>()));
        int rounds = Objects.requireNonNullElse(chosenRounds, size(usualRounds, 1));
        for (int round = 0; round < rounds; round++) {
            progress("  round " + (round + 1) + " of " + rounds);
            for (int turn = 0; turn < contenders.size(); turn++) {
                int next = (round + turn) % contenders.size();
                results.get(next).add(contenders.get(next).measure(false));
            }
        }
        return results;
    }

    public void progress(String step) {
        System.err.printf("%4d s  %s%n", NANOSECONDS.toSeconds(System.nanoTime() - started), step);
    }

    @Override
    public void close() {
        try (server) {
            brokers.close();
        }
    }
}
