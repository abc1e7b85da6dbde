package dev.trunkline.cli;

import com.zaxxer.hikari.HikariDataSource;
import dev.trunkline.internal.Database;
import dev.trunkline.internal.Json;
import dev.trunkline.internal.Schema;
import dev.trunkline.internal.Sql;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "doctor",
        description = {"Say what is wrong, and what to do about it.", "Exits with 1 if something needs action."},
        footerHeading = Main.EXAMPLES,
        footer = {"  trunkline doctor", "  trunkline doctor --patience 10m --json"})
final class DoctorCommand extends Subcommand {
    record Finding(
            String severity,
            String finding,
            String advice,
            String kind,
            @Nullable String queue) {}

    @Option(
            names = "--patience",
            paramLabel = "TIME",
            description = "How long a transaction may stay open, or work lie undone. 1m by default.")
    Duration patience = Duration.ofMinutes(1);

    @Option(names = "--json", description = "Print a line of JSON for each finding, in place of the table.")
    boolean json;

    @Override
    void run() {
        List<Finding> findings;
        try (HikariDataSource pool = connect()) {
            findings = examine(new Database(pool));
        }
        if (findings.isEmpty()) {
            shell().say("Nothing is wrong.");
        } else if (json) {
            findings.forEach(finding -> shell().print(Json.standard().mapper().writeValueAsString(finding)));
        } else {
            printRow("SEVERITY", "FINDING AND ADVICE");
            for (Finding finding : findings) {
                printRow(finding.severity(), finding.finding());
                printRow("", finding.advice());
            }
        }
        long problems = findings.stream()
                .filter(finding -> finding.severity().equals("problem"))
                .count();
        if (problems > 0) {
            throw new Failure(problems == 1 ? "1 problem needs action." : problems + " problems need action.");
        }
    }

    private void printRow(String severity, String text) {
        shell().print(String.format("%-8s  %s", severity, text));
    }

    private List<Finding> examine(Database database) {
        return schemaFault(database)
                .map(List::of)
                .orElseGet(() -> database.list(
                        new Sql(
                                "select severity, finding, advice, kind, queue from trunkline.doctor(?::interval)",
                                patience),
                        row -> new Finding(
                                row.getString(1),
                                row.getString(2),
                                row.getString(3),
                                row.getString(4),
                                row.getString(5))));
    }

    /** The one thing that the SQL function cannot know: which version this program is written for. */
    private static Optional<Finding> schemaFault(Database database) {
        if (!database.value(new Sql("select to_regproc('trunkline.schema_version') is not null"), Boolean.class)) {
            return schemaFault("This database has no trunkline schema.", "Check the URL, or run `trunkline migrate`.");
        }
        int version = database.value(new Sql("select version from trunkline.schema_version()"), Integer.class);
        int oldest = database.value(new Sql("select oldest_library from trunkline.schema_version()"), Integer.class);
        String versions =
                "The schema is at version " + version + ", and this program is for version " + Schema.VERSION + ".";
        if (version < Schema.VERSION) {
            return schemaFault(versions, "Run `trunkline migrate`.");
        }
        return oldest > Schema.VERSION ? schemaFault(versions, "Upgrade Trunkline.") : Optional.empty();
    }

    private static Optional<Finding> schemaFault(String finding, String advice) {
        return Optional.of(new Finding("problem", finding, advice, "schema", null));
    }
}
