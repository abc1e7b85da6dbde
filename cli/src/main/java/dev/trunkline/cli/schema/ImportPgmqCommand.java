package dev.trunkline.cli.schema;

import com.zaxxer.hikari.HikariDataSource;
import dev.trunkline.cli.command.Subcommand;
import dev.trunkline.cli.text.Table;
import dev.trunkline.internal.db.Database;
import dev.trunkline.pgmq.internal.Import;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "import-pgmq",
        description = "Move a real PGMQ's queues into Trunkline, all or nothing. Its clients then work as before.",
        footerHeading = Subcommand.EXAMPLES,
        footer = {"  trunkline import-pgmq --dry-run", "  trunkline import-pgmq"})
public final class ImportPgmqCommand extends Subcommand {
    @Option(names = "--dry-run", description = "Only check and count.")
    boolean dryRun;

    @Override
    protected void run() {
        Import.Result result;
        try (HikariDataSource pool = connect()) {
            result = Import.run(new Database(pool), dryRun);
        }
        List<List<String>> rows = result.queues().stream()
                .map(counts -> List.of(
                        counts.queue(),
                        Long.toString(counts.messages()),
                        Long.toString(counts.archived()),
                        Long.toString(counts.bindings())))
                .toList();
        Table.lines(List.of("QUEUE", "MESSAGES", "ARCHIVED", "BINDINGS"), rows).forEach(shell()::print);
        result.leftBehind().forEach(object -> shell().say("Not carried over: " + object + "."));
        shell().say(
                        dryRun
                                ? "This was a dry run: nothing was changed."
                                : "Imported. The old tables are in the schema pgmq_old: drop it when you are content.");
    }
}
