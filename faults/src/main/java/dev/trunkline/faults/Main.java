package dev.trunkline.faults;

import dev.trunkline.faults.Checker.Verdict;
import dev.trunkline.faults.rig.Processes;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The command line. It exits with 1 if a promise was broken, and then keeps that round's history and logs. */
@Command(name = "faults/run", description = "Breaks things under load, and checks the promises against the history.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class Main implements Callable<Integer> {
    /** Each round has a new cluster, so that a violation is found in minutes and its history is small. */
    private static final Duration ROUND = Duration.ofMinutes(5);

    private static final Duration WARM_UP = Duration.ofSeconds(5);

    @Option(
            names = "--postgres",
            required = true,
            paramLabel = "FOLDER",
            description = "PostgreSQL's programs, with pg_basebackup, pg_dump and pg_restore.")
    Path postgres;

    @Option(
            names = "--minutes",
            paramLabel = "N",
            description = "At least how long. 60 by default. With 0, each kind of fault strikes once.")
    double minutes = 60;

    @Option(names = "--seed", paramLabel = "N", description = "Repeats a run's faults and its mix of work.")
    long seed = new Random().nextInt(1_000_000);

    @Option(
            names = "--version-1",
            paramLabel = "FOLDER",
            description =
                    "The first release's classes. Each round whose seed divides by 3 begins on them, and upgrades.")
    @Nullable
    Path version1;

    @Option(names = "--steady", description = "No faults: shows sizes, latency and heap over time.")
    boolean steady;

    @Option(
            names = "--break",
            paramLabel = "RULE",
            split = ",",
            description = "Breaks any of ${COMPLETION-CANDIDATES} on purpose.")
    List<Sabotage> sabotages = new ArrayList<>();

    @Option(names = "--help", usageHelp = true, description = "Shows this text.")
    boolean help;

    final CommandLine commandLine = new CommandLine(this).setCaseInsensitiveEnumValuesAllowed(true);

    public static void main(String[] arguments) {
        System.exit(new Main().commandLine.execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        if (!Files.isExecutable(postgres.resolve("pg_basebackup"))) {
            throw new ParameterException(
                    commandLine, postgres + " has no pg_basebackup. Give a folder such as /usr/lib/postgresql/18/bin.");
        }
        if (version1 != null && !Files.exists(version1.resolve("dev/trunkline/Trunkline.class"))) {
            throw new ParameterException(
                    commandLine, version1 + " has no library. Give core/target/classes of a built checkout.");
        }
        PrintWriter out = commandLine.getOut();
        out.println("To repeat this run: --seed " + seed);
        var held = new Tally();
        try {
            // A round's seed is the run's plus its number, so that one round can be repeated alone.
            long roundSeed = seed;
            do {
                if (!holds(roundSeed++, held, out)) {
                    return 1;
                }
            } while (held.underLoad().compareTo(total()) < 0);
        } finally {
            held.print(out);
        }
        out.println("\nEvery promise held.");
        return 0;
    }

    private Duration total() {
        return Duration.ofMillis((long) (minutes * 60_000));
    }

    /** Plays a round, and adds it to the tally if every promise held. */
    private boolean holds(long roundSeed, Tally held, PrintWriter out) throws Exception {
        Path folder = Files.createTempDirectory("trunkline-faults");
        commandLine.getErr().printf("The round with seed %d has its history and logs in %s%n", roundSeed, folder);
        Duration ran;
        Verdict verdict;
        try (var stage = new Stage(postgres.toAbsolutePath(), folder, !steady, roundSeed, firstLibrary(roundSeed))) {
            try {
                ran = play(stage, total().minus(held.underLoad()), new Random(roundSeed));
            } catch (TimeoutException | ExecutionException stuck) {
                stage.logThreads();
                throw stuck;
            }
            verdict = Checker.check(stage);
        }
        if (steady) {
            verdict.course().forEach(out::println);
        }
        verdict.violations().forEach(violation -> out.println("BROKEN: " + violation));
        if (!verdict.violations().isEmpty()) {
            return false;
        }
        held.add(ran, verdict.figures());
        Processes.delete(folder);
        return true;
    }

    private Library firstLibrary(long roundSeed) {
        return version1 != null && !steady && roundSeed % 3 == 0 ? Library.version1(version1) : Library.PRESENT;
    }

    /** Returns how long the load ran. */
    private Duration play(Stage stage, Duration left, Random random) throws Exception {
        for (Sabotage sabotage : sabotages) {
            sabotage.apply(stage.cluster);
        }
        stage.begin();
        Thread.sleep(WARM_UP.toMillis());
        stage.noteLevels();
        long began = System.nanoTime();
        if (steady) {
            for (int tenth = 0; tenth < 10; tenth++) {
                Thread.sleep(left.toMillis() / 10 + 1);
                stage.noteLevels();
            }
        } else {
            new Storm(stage, commandLine.getErr()).rage(left.compareTo(ROUND) < 0 ? left : ROUND, random);
            Thread.sleep(WARM_UP.toMillis());
            stage.noteLevels();
        }
        Duration ran = Duration.ofNanos(System.nanoTime() - began);
        stage.drain();
        return ran;
    }
}
