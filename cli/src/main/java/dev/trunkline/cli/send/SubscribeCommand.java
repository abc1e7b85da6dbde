package dev.trunkline.cli.send;

import dev.trunkline.cli.command.QueueCommand;
import dev.trunkline.cli.command.Subcommand;
import dev.trunkline.internal.store.QueueStore;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "subscribe",
        description = "Have a queue get a copy of what is published to a topic.",
        footerHeading = Subcommand.EXAMPLES,
        footer = {"  trunkline subscribe invoices 'orders.*.paid'", "  trunkline subscribe audit 'orders.#'"})
public final class SubscribeCommand extends QueueCommand {
    @Parameters(
            index = "1",
            paramLabel = "PATTERN",
            description = "A topic, in which * stands for one word and # for any number.")
    String pattern = "";

    @Override
    protected void run(QueueStore store) {
        store.subscribe(queue, pattern);
        shell().say("Queue " + queue + " subscribes to " + pattern);
    }
}
