package dev.trunkline.examples.shortener;

import dev.trunkline.embedded.Programs;
import dev.trunkline.embedded.TemporaryPostgres;
import dev.trunkline.examples.shortener.Queues.Report;
import java.io.PrintStream;
import java.net.URI;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Runs the shortener on a PostgreSQL of its own, and takes the safety service and the workers away for a while. */
public final class Tour {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Shortener shortener;
    private final PrintStream out;
    private final Visitors visitors;
    private final List<URI> links = new ArrayList<>();

    Tour(Shortener shortener, PrintStream out) {
        this.shortener = shortener;
        this.out = out;
        visitors = new Visitors(shortener.site.address());
    }

    public static void main(String[] arguments) throws Exception {
        List<String> options = List.of(arguments);
        if (!Set.of("--durable", "--serve").containsAll(options)) {
            System.err.println("The options are --durable and --serve.");
            System.exit(2);
        }
        try (var postgres = TemporaryPostgres.start(Programs.bundled());
                var shortener = new Shortener(postgres.newDatabase(), options.contains("--durable"))) {
            if (options.contains("--serve")) {
                shortener.startWorkers();
                System.out.println("Until Ctrl-C, try: curl --data https://example.com/ " + shortener.site.address());
                Thread.currentThread().join();
            } else {
                new Tour(shortener, System.out).run();
            }
        }
    }

    void run() throws Exception {
        URI bad;
        try (Workers unused = shortener.startWorkers()) {
            out.println("Everything is up.");
            visit();
            awaitEmpty("clicks", "checks");
            showTable();

            out.println("The safety service is down.");
            shortener.safety.down = true;
            bad = visitors.shorten("https://example.com/malware");
            out.println("  A new, bad link answers " + visitors.click(bad) + ".");
            visit();
            awaitEmpty("clicks");
            showTable();
        }

        out.println("The workers are down too.");
        visit();
        showTable();
        out.println(
                "  Clicks in the queue: " + shortener.queues.clicks().stats().ready() + ".");

        out.println("Both are back.");
        shortener.safety.down = false;
        try (Workers unused = shortener.startWorkers()) {
            awaitEmpty("clicks", "checks");
            showTable();
            out.println("  The bad link answers " + visitors.click(bad) + ".");
            out.println("  Calls to the safety service, retries included: " + shortener.safety.calls + ".");
            if (!numbers("select url, clicks from links").equals(visitors.redirectsByUrl)) {
                throw new IllegalStateException("the table differs from the visitors' own count");
            }
            out.println("  Each link's count equals the redirects that its visitors got.");

            out.println("The weekly report is due at "
                    + shortener.queues.weekly().nextRuns(1).get(0) + ". Run now:");
            shortener.queues.reports().send(new Report());
            awaitEmpty("reports");
            numbers("select url, r.clicks from reports r join links using (code) order by 2 desc limit 1")
                    .forEach(
                            (url, clicks) -> out.println("  The top link is " + url + ", with " + clicks + " clicks."));
        }
    }

    /** Makes five links, then clicks: every other time on the very first link, and else on each in turn. */
    private void visit() throws Exception {
        for (int i = 0; i < 5; i++) {
            links.add(visitors.shorten("https://example.com/page-" + (links.size() + 1)));
        }
        int redirects = 0;
        for (int i = 0; i < 600; i++) {
            redirects += visitors.click(links.get(i % 2 == 0 ? 0 : i / 2 % links.size())) == 302 ? 1 : 0;
        }
        out.println("  Visitors made 5 links, and 600 clicks got " + redirects + " redirects.");
        shortener.trunkline.flush();
    }

    private void showTable() throws SQLException {
        Map<String, Long> byStatus = numbers("select status, count(*) from links group by status");
        Map<String, Long> sums =
                numbers("select 'clicks', sum(clicks) from links union select 'updates', sum(updates) from links");
        out.printf(
                "  Links: %d safe, %d unchecked, %d disabled. Counted: %d clicks, in %d UPDATEs.%n",
                byStatus.getOrDefault("safe", 0L),
                byStatus.getOrDefault("unchecked", 0L),
                byStatus.getOrDefault("disabled", 0L),
                sums.get("clicks"),
                sums.get("updates"));
    }

    private Map<String, Long> numbers(String query) throws SQLException {
        try (var connection = shortener.database.getConnection();
                var statement = connection.createStatement()) {
            Map<String, Long> numbers = new HashMap<>();
            for (ResultSet row = statement.executeQuery(query); row.next(); ) {
                numbers.put(row.getString(1), row.getLong(2));
            }
            return numbers;
        }
    }

    private void awaitEmpty(String... queues) throws InterruptedException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (shortener.trunkline.stats().stream()
                .filter(stats -> List.of(queues).contains(stats.queue()))
                .anyMatch(stats -> stats.ready() + stats.delayed() + stats.leased() > 0)) {
            if (System.nanoTime() - deadline > 0) {
                throw new IllegalStateException("gave up waiting, at " + shortener.trunkline.stats());
            }
            Thread.sleep(50);
        }
    }
}
