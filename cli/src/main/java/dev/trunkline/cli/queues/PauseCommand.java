package dev.trunkline.cli.queues;

import dev.trunkline.cli.Main;
import dev.trunkline.cli.QueueCommand;
import dev.trunkline.internal.Database;
import dev.trunkline.internal.Sql;
import picocli.CommandLine.Command;

@Command(
        name = "pause",
        description = "Stop delivering a queue's messages. Sends go on.",
        footerHeading = Main.EXAMPLES,
        footer = "  trunkline pause emails")
public final class PauseCommand extends QueueCommand {
    @Override
    protected void run(Database database) {
        database.execute(new Sql("select trunkline.pause(?)", queue));
        shell().say("Queue " + queue + " is paused.");
    }
}
