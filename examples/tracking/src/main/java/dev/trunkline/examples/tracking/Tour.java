package dev.trunkline.examples.tracking;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.zaxxer.hikari.HikariDataSource;
import dev.trunkline.DeadLetter;
import dev.trunkline.MessageQueue;
import dev.trunkline.QueueStats;
import dev.trunkline.Trunkline;
import dev.trunkline.embedded.Programs;
import dev.trunkline.embedded.TemporaryPostgres;
import java.io.PrintStream;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import javax.sql.DataSource;

/** Stores the same events in each of the four ways, on a PostgreSQL of its own. */
public final class Tour {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    private final DataSource database;
    private final MessageQueue<Event> queue;
    private final PrintStream out;

    private Tour(DataSource database, Trunkline trunkline, PrintStream out) {
        this.database = database;
        this.out = out;
        queue = trunkline.queue("events", Event.class);
    }

    public static void main(String[] arguments) throws Exception {
        run(4_000, System.out);
    }

    static void run(int count, PrintStream out) throws Exception {
        try (var postgres = TemporaryPostgres.start(Programs.bundled());
                var database = new HikariDataSource();
                var schema = Tour.class.getResourceAsStream("/schema.sql")) {
            database.setJdbcUrl(postgres.newDatabase());
            database.setMaximumPoolSize(Tracker.LOOK_UPS_AT_ONCE + 5);
            // On Ctrl-C this database goes too, so there is nothing to drain.
            try (var trunkline = Trunkline.open(database, options -> options.closeOnExit(false))) {
                var tour = new Tour(database, trunkline, out);
                tour.execute(new String(schema.readAllBytes(), UTF_8));
                tour.compare(events(count));
                tour.meetNewNames();
            }
        }
    }

    private void compare(List<Event> events) throws Exception {
        out.printf(
                "%d events, with %d ms added to each query for a name.%n%n", events.size(), Directory.NETWORK_MILLIS);
        for (Way way : Way.values()) {
            measure(way, events.subList(0, events.size() / 10)); // So that the first does not pay for the JIT.
        }
        out.println("                            QUERIES    MILLISECONDS FOR AN EVENT");
        out.println("WAY           EVENTS/S    PER EVENT    MEDIAN       P99      MOST");
        for (Way way : Way.values()) {
            out.println(measure(way, events));
        }
        out.println("\nAll four stored the same rows, whose ids lead back to the names that were sent.");
    }

    /** The clock and the count of queries begin before the worker does, so they include what it loads at its start. */
    private String measure(Way way, List<Event> events) throws Exception {
        execute("truncate visits");
        queue.sendBatch(events);
        var directory = new Directory(database);
        long start = System.nanoTime();
        try (var tracker = new Tracker(queue, directory, way)) {
            awaitEmpty();
            double seconds = (System.nanoTime() - start) / 1e9;
            if (!stored().equals(events)) {
                throw new IllegalStateException(way + " did not store the events that were sent");
            }
            return String.format(
                    Locale.ROOT,
                    "%-12s %9.0f %12.3f %9.3f %9.3f %9.3f",
                    way,
                    events.size() / seconds,
                    directory.queries.doubleValue() / events.size(),
                    tracker.nanosPerEvent.getValueAtPercentile(50) / 1e6,
                    tracker.nanosPerEvent.getValueAtPercentile(99) / 1e6,
                    tracker.nanosPerEvent.getMaxValue() / 1e6);
        }
    }

    private void meetNewNames() throws Exception {
        out.println("\nTwo events, one of them with an email that is new since the worker started:");
        var directory = new Directory(database);
        for (Way way : Way.values()) {
            execute("truncate visits");
            var stranger = new Event("Customer 1", "https://example.com/1", way + "@example.com", START);
            try (var unused = new Tracker(queue, directory, way)) {
                queue.sendBatch(List.of(stranger, events(1).get(0)));
                awaitEmpty();
            }
            out.printf("%-12s  stored %d%n", way, stored().size());
            for (DeadLetter<Event> dead : queue.deadLetters().list(filter -> {})) {
                out.println("              dead letter: "
                        + dead.error().lines().findFirst().orElse(""));
                dead.body().names().forEach(directory::idOf);
                try (var unused = new Tracker(queue, directory, way)) {
                    queue.deadLetters().redrive(List.of(dead.id()));
                    awaitEmpty();
                }
                out.println("              after adding the name, a restart and a redrive: stored " + stored().size());
            }
        }
    }

    /** With names that schema.sql has, a few of which are far more common than the rest. */
    private static List<Event> events(int count) {
        var random = new Random(1);
        return IntStream.range(0, count)
                .mapToObj(n -> new Event(
                        "Customer " + (int) Math.pow(50, random.nextDouble()),
                        "https://example.com/" + (int) Math.pow(500, random.nextDouble()),
                        "reader" + (int) Math.pow(20_000, random.nextDouble()) + "@example.com",
                        START.plusSeconds(n)))
                .toList();
    }

    private List<Event> stored() throws SQLException {
        try (var connection = database.getConnection();
                var statement = connection.createStatement()) {
            ResultSet row = statement.executeQuery("""
                    select c.name, u.name, e.name, at from visits
                      join customers c on c.id = customer_id join urls u on u.id = url_id join emails e on e.id = email_id
                     order by at""");
            List<Event> events = new ArrayList<>();
            while (row.next()) {
                events.add(new Event(
                        row.getString(1),
                        row.getString(2),
                        row.getString(3),
                        row.getTimestamp(4).toInstant()));
            }
            return events;
        }
    }

    private void execute(String sql) throws SQLException {
        try (var connection = database.getConnection();
                var statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private void awaitEmpty() throws InterruptedException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        for (QueueStats left = queue.stats(); left.ready() + left.delayed() + left.leased() > 0; left = queue.stats()) {
            if (System.nanoTime() - deadline > 0) {
                throw new IllegalStateException("gave up waiting, at " + left);
            }
            Thread.sleep(10);
        }
    }
}
