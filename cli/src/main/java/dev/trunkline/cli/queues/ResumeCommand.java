package dev.trunkline.cli.queues;

import dev.trunkline.cli.command.QueueCommand;
import dev.trunkline.cli.command.Subcommand;
import dev.trunkline.internal.store.QueueStore;
import picocli.CommandLine.Command;

@Command(
        name = "resume",
        description = "Deliver a paused queue's messages again.",
        footerHeading = Subcommand.EXAMPLES,
        footer = "  trunkline resume emails")
public final class ResumeCommand extends QueueCommand {
    @Override
    protected void run(QueueStore store) {
        store.resume(queue);
        shell().say("Queue " + queue + " delivers again.");
    }
}
