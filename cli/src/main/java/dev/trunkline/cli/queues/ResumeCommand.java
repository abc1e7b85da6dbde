package dev.trunkline.cli.queues;

import dev.trunkline.cli.Main;
import dev.trunkline.cli.QueueCommand;
import dev.trunkline.internal.Database;
import dev.trunkline.internal.Sql;
import picocli.CommandLine.Command;

@Command(
        name = "resume",
        description = "Deliver a paused queue's messages again.",
        footerHeading = Main.EXAMPLES,
        footer = "  trunkline resume emails")
public final class ResumeCommand extends QueueCommand {
    @Override
    protected void run(Database database) {
        database.execute(new Sql("select trunkline.resume(?)", queue));
        shell().say("Queue " + queue + " delivers again.");
    }
}
