package dev.trunkline.cli.queues;

import dev.trunkline.cli.command.QueueCommand;
import dev.trunkline.cli.command.Subcommand;
import dev.trunkline.internal.store.QueueStore;
import picocli.CommandLine.Command;

@Command(
        name = "pause",
        description = "Stop delivering a queue's messages. Sends go on.",
        footerHeading = Subcommand.EXAMPLES,
        footer = "  trunkline pause emails")
public final class PauseCommand extends QueueCommand {
    @Override
    protected void run(QueueStore store) {
        store.pause(queue);
        shell().say("Queue " + queue + " is paused.");
    }
}
