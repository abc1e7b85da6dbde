package dev.trunkline.cli.send;

import dev.trunkline.cli.command.QueueCommand;
import dev.trunkline.cli.command.Subcommand;
import dev.trunkline.cli.shell.Failure;
import dev.trunkline.internal.store.QueueStore;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "unsubscribe",
        description = "End a queue's subscription.",
        footerHeading = Subcommand.EXAMPLES,
        footer = "  trunkline unsubscribe audit 'orders.#'")
public final class UnsubscribeCommand extends QueueCommand {
    @Parameters(index = "1", paramLabel = "PATTERN", description = "The pattern, as topics lists it.")
    String pattern = "";

    @Override
    protected void run(QueueStore store) {
        if (!store.unsubscribe(queue, pattern)) {
            throw new Failure("queue " + queue + " does not subscribe to \"" + pattern + "\". See `trunkline topics`.");
        }
        shell().say("Queue " + queue + " no longer subscribes to " + pattern);
    }
}
