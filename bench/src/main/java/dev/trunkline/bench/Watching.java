package dev.trunkline.bench;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.trunkline.MessageQueue;
import dev.trunkline.Trunkline;
import dev.trunkline.Worker;
import dev.trunkline.bench.report.Figure;
import dev.trunkline.bench.report.Figure.Target;
import dev.trunkline.bench.report.Measure;
import dev.trunkline.bench.rig.Bench;
import dev.trunkline.bench.rig.Body;
import dev.trunkline.bench.rig.Database;
import dev.trunkline.bench.rig.SqlQueue;
import dev.trunkline.bench.rig.Tally;
import dev.trunkline.dashboard.Dashboard;
import dev.trunkline.micrometer.TrunklineMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** How soon the dashboard answers on a large queue, and what it and the metrics cost a worker. */
final class Watching implements Scenario {
    private static final SqlQueue QUEUE = new SqlQueue("jobs");
    /** As an open page asks. */
    private static final int REFRESH_MILLIS = 3000;

    private static final List<String> PAGES = List.of(
            "/",
            "/queue?queue=jobs",
            "/queue?queue=jobs&range=week",
            "/messages?queue=jobs",
            "/messages?queue=jobs&state=delayed",
            "/messages?queue=jobs&state=leased",
            "/messages?queue=jobs&state=waiting",
            "/messages?queue=jobs&state=dead",
            "/messages?queue=jobs&state=archived",
            "/messages?queue=jobs&by=key&for=absent",
            "/messages?queue=jobs&by=body&for=absent",
            "/message?queue=jobs&id={id}",
            "/dead",
            "/settings?queue=jobs",
            "/workers",
            "/schedules",
            "/topics");

    @Override
    public String name() {
        return "dashboard";
    }

    @Override
    public List<Figure> run(Bench bench) throws Exception {
        List<Figure> figures = new ArrayList<>(answers(bench));
        List<List<Double>> rates = bench.interleave(
                ofSeconds(20), 5, List.of(warmUp -> drain(bench, true), warmUp -> drain(bench, false)));
        figures.add(Figure.ratio(
                "A worker with metrics and an open dashboard",
                Measure.median(rates.get(0), "jobs/s"),
                "with neither",
                Measure.median(rates.get(1), "jobs/s"),
                Target.atLeast(0.9)));
        return figures;
    }

    private static List<Figure> answers(Bench bench) throws Exception {
        int messages = bench.size(10_000_000, 20_000);
        try (Database database = bench.newDatabase(6);
                Trunkline trunkline = Trunkline.open(database.pool());
                var dashboard = Dashboard.start(database.pool(), options -> options.port(0))) {
            String id = Long.toString(fill(database, messages));
            List<String> pages =
                    PAGES.stream().map(path -> path.replace("{id}", id)).toList();
            List<Bench.Contender<Double>> calls = new ArrayList<>();
            pages.forEach(path -> calls.add(warmUp -> millis(() -> fetch(dashboard, path))));
            calls.add(warmUp -> millis(trunkline::stats));
            List<Measure> times = bench.interleave(ofMillis(500), 9, calls).stream()
                    .map(rounds -> Measure.median(rounds, "ms"))
                    .toList();
            Measure slowest = Collections.max(times.subList(0, pages.size()), Comparator.comparing(Measure::value));
            String size = String.format(Locale.ROOT, "%,d messages", messages);
            return List.of(
                    Figure.alone("`stats` with " + size, times.get(pages.size()), Target.atMost(100)),
                    Figure.alone("The overview with " + size, times.get(0), Target.atMost(300)),
                    Figure.alone(
                            "The slowest page, `" + pages.get(times.indexOf(slowest)) + "`",
                            slowest,
                            Target.atMost(300)));
        }
    }

    /** A tenth are delayed, and a thousand each are dead, archived and leased. Returns a ready one's id. */
    private static long fill(Database database, int messages) throws Exception {
        database.execute("select trunkline.create_queue('jobs')");
        QUEUE.fill(database, messages - messages / 10 - 1, null);
        long ready = QUEUE.sendSingly(database, 1, null)[0];
        QUEUE.fill(database, messages / 10, ofDays(1));
        database.execute(
                "select trunkline.fail('jobs', id, token, 'HTTP 50' || id % 4, permanent => true) from trunkline.receive('jobs', 1000)");
        database.execute("select trunkline.archive('jobs', id, token) from trunkline.receive('jobs', 1000)");
        database.execute("select from trunkline.receive('jobs', 1000, '1 day')");
        database.settle();
        return ready;
    }

    private static double drain(Bench bench, boolean watched) throws Exception {
        int jobs = bench.size(300_000, 1_000);
        var registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        var browser = Executors.newSingleThreadScheduledExecutor();
        try (Database database = bench.newDatabase(8);
                Trunkline trunkline = Trunkline.open(database.pool());
                var dashboard = Dashboard.start(
                        database.pool(), options -> options.port(0).metrics(registry::scrape))) {
            MessageQueue<Body> queue = trunkline.queue(QUEUE.name(), Body.class);
            var tally = new Tally();
            tally.sent(QUEUE.sendSingly(database, jobs, null));
            database.settle();
            if (watched) {
                new TrunklineMetrics(trunkline).bindTo(registry);
            }
            List<String> open = watched ? List.of("/", "/metrics") : List.of();
            Future<?> refreshing = browser.scheduleWithFixedDelay(
                    () -> open.forEach(path -> fetch(dashboard, path)), 0, REFRESH_MILLIS, MILLISECONDS);
            double millis;
            try (Worker unused = queue.worker().concurrency(64).start(delivery -> tally.done(delivery.id()))) {
                long started = System.nanoTime();
                tally.awaitDone(jobs);
                millis = (System.nanoTime() - started) / 1e6;
            }
            if (!refreshing.cancel(false)) {
                // A page failed. This throws its cause.
                refreshing.get();
            }
            tally.requireEachDoneOnce();
            return jobs * 1000 / millis;
        } finally {
            browser.shutdown();
        }
    }

    /** Throws on an error's status. */
    private static void fetch(Dashboard dashboard, String path) {
        try (InputStream page = dashboard.address().resolve(path).toURL().openStream()) {
            page.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static double millis(Runnable call) {
        long started = System.nanoTime();
        call.run();
        return (System.nanoTime() - started) / 1e6;
    }
}
