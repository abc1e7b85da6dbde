package dev.trunkline.bench;

import dev.trunkline.embedded.Programs;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** The command line. A missed target is a result; only a run that went wrong exits with an error. */
@Command(
        name = "bench/run",
        description = "Measures Trunkline on a PostgreSQL of its own, and prints a Markdown table.")
public final class Main implements Callable<Integer> {
    static final List<Scenario> SCENARIOS = List.of(
            new Drain(),
            new OldSnapshot(),
            new Pickup(),
            new SingleSends(),
            new Backlog(),
            new Packs(),
            new Firehose(),
            new Keys(),
            new Archiving(),
            new Watching(),
            new Baseline(),
            new BesidePgmq());

    @Parameters(
            paramLabel = "NAME",
            completionCandidates = Names.class,
            description = "Any of ${COMPLETION-CANDIDATES}. All by default.")
    List<String> names = List.of();

    @Option(names = "--quick", description = "Runs the same code for seconds. Its figures mean nothing.")
    boolean quick;

    @Option(names = "--rounds", paramLabel = "N", description = "In place of each scenario's own number of rounds.")
    @Nullable
    Integer rounds;

    @Option(
            names = "--postgres",
            paramLabel = "FOLDER",
            description =
                    "An installed PostgreSQL's programs, in place of the embedded ones, which are built for size and not for speed.")
    @Nullable
    Path postgres;

    @Option(
            names = "--baseline",
            paramLabel = "FILE",
            description = "What `./trunkline schema` prints at another commit.")
    @Nullable
    Path baseline;

    @Option(
            names = "--pgmq",
            paramLabel = "URL",
            description = "The JDBC URL of a database with a real PGMQ, as a role that may create databases beside it.")
    @Nullable
    String pgmq;

    @Option(names = "--help", usageHelp = true, description = "Shows this text.")
    boolean help;

    final CommandLine commandLine = new CommandLine(this);

    public static void main(String[] arguments) {
        System.exit(new Main().commandLine.execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        List<Scenario> chosen =
                names.isEmpty() ? SCENARIOS : names.stream().map(this::named).toList();
        if (rounds != null && rounds < 1) {
            throw new ParameterException(commandLine, "--rounds is " + rounds + ". Give 1 or more.");
        }
        PrintWriter out = commandLine.getOut();
        try (var bench = new Bench(
                postgres == null ? Programs.bundled() : new Programs(postgres),
                new Peers(baseline, pgmq),
                quick,
                rounds)) {
            List<Figure> figures = new ArrayList<>();
            try {
                for (Scenario scenario : chosen) {
                    bench.progress(scenario.name());
                    figures.addAll(scenario.run(bench));
                }
                bench.progress("done");
            } finally {
                // A scenario that fails does not cost the figures of those before it.
                out.println(Report.table(figures));
            }
            out.println(Report.conditions(bench));
        }
        return 0;
    }

    private Scenario named(String name) {
        return SCENARIOS.stream()
                .filter(scenario -> scenario.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new ParameterException(
                        commandLine,
                        "There is no scenario " + name + ". Give any of " + String.join(", ", new Names()) + "."));
    }

    static final class Names implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return SCENARIOS.stream().map(Scenario::name).iterator();
        }
    }
}
