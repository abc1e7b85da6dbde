package dev.trunkline.cli.send;

import dev.trunkline.cli.Failure;
import dev.trunkline.cli.Main;
import dev.trunkline.cli.QueueCommand;
import dev.trunkline.internal.Database;
import dev.trunkline.internal.Sql;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "unsubscribe",
        description = "End a queue's subscription.",
        footerHeading = Main.EXAMPLES,
        footer = "  trunkline unsubscribe audit 'orders.#'")
public final class UnsubscribeCommand extends QueueCommand {
    @Parameters(index = "1", paramLabel = "PATTERN", description = "The pattern, as topics lists it.")
    String pattern = "";

    @Override
    protected void run(Database database) {
        if (!database.value(new Sql("select trunkline.unsubscribe(?, ?)", queue, pattern), Boolean.class)) {
            throw new Failure("queue " + queue + " does not subscribe to \"" + pattern + "\". See `trunkline topics`.");
        }
        shell().say("Queue " + queue + " no longer subscribes to " + pattern);
    }
}
