package dev.trunkline.bench;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.zaxxer.hikari.HikariDataSource;
import dev.trunkline.Trunkline;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import tools.jackson.databind.json.JsonMapper;

/** A worker in a JVM of its own, with a small heap. */
final class SmallHeapWorker {
    static final int HEAP_MB = 64;
    private static final int HANDLERS = 64;
    private static final int OUT_OF_MEMORY_EXIT = 3;
    private static final String URL_VARIABLE = "TRUNKLINE_URL";

    /** {@code liveBytes} is the heap in use after a collection, with the worker still running. */
    record Result(long handled, long liveBytes) {
        @Override
        public String toString() {
            return String.format(Locale.ROOT, "%,d jobs done, %.0f MB in use", handled, liveBytes / (double) (1 << 20));
        }
    }

    private SmallHeapWorker() {}

    /** Handles at least this many of the queue's messages. Returns nothing if the JVM ran out of memory. */
    static Optional<Result> run(String url, String queue, int jobs) throws IOException, InterruptedException {
        var command = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx" + HEAP_MB + "m",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:+DisplayVMOutputToStderr",
                "-cp",
                System.getProperty("java.class.path"),
                SmallHeapWorker.class.getName(),
                queue,
                Integer.toString(jobs));
        // Not an argument, since it holds the password.
        command.environment().put(URL_VARIABLE, url);
        Process child = command.redirectError(Redirect.INHERIT).start();
        try {
            if (!child.waitFor(Bench.PATIENCE.toSeconds(), SECONDS)) {
                throw new IOException("the worker's JVM did not finish");
            }
            if (child.exitValue() == OUT_OF_MEMORY_EXIT) {
                return Optional.empty();
            }
            Tally.requireCount("the exit status of the worker's JVM", 0, child.exitValue());
            return Optional.of(JsonMapper.shared().readValue(child.getInputStream(), Result.class));
        } finally {
            child.destroyForcibly();
        }
    }

    public static void main(String[] arguments) throws Exception {
        var tally = new Tally();
        long liveBytes;
        try (HikariDataSource pool = Database.fullPool(requireNonNull(System.getenv(URL_VARIABLE)), 6);
                Trunkline trunkline = Trunkline.open(pool)) {
            trunkline
                    .queue(arguments[0], Body.class)
                    .worker()
                    .concurrency(HANDLERS)
                    .start(delivery -> tally.done(delivery.id()));
            tally.awaitDone(Integer.parseInt(arguments[1]));
            var memory = ManagementFactory.getMemoryMXBean();
            memory.gc();
            liveBytes = memory.getHeapMemoryUsage().getUsed();
        }
        tally.requireNoneDoubled();
        System.out.println(JsonMapper.shared().writeValueAsString(new Result(tally.doneCount(), liveBytes)));
    }
}
