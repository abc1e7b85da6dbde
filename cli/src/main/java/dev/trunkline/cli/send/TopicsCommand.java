package dev.trunkline.cli.send;

import dev.trunkline.cli.command.DatabaseCommand;
import dev.trunkline.cli.command.Report;
import dev.trunkline.cli.command.Subcommand;
import dev.trunkline.internal.store.QueueStore;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "topics",
        description = "List which queue subscribes to which topics.",
        footerHeading = Subcommand.EXAMPLES,
        footer = "  trunkline topics --json")
public final class TopicsCommand extends DatabaseCommand {
    private static final Report.Listing SUBSCRIPTIONS = new Report.Listing(
            "select pattern, queue from trunkline.subscriptions order by pattern collate \"C\", queue",
            List.of("PATTERN", "QUEUE"),
            row -> List.of(row.getString("pattern"), row.getString("queue")));

    @Mixin
    final Report report = new Report();

    @Override
    protected void run(QueueStore store) {
        report.print(shell(), report.lines(store, SUBSCRIPTIONS), "No queue subscribes to a topic.");
    }
}
