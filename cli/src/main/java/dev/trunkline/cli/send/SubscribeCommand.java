package dev.trunkline.cli.send;

import dev.trunkline.cli.Main;
import dev.trunkline.cli.QueueCommand;
import dev.trunkline.internal.Database;
import dev.trunkline.internal.Sql;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "subscribe",
        description = "Have a queue get a copy of what is published to a topic.",
        footerHeading = Main.EXAMPLES,
        footer = {"  trunkline subscribe invoices 'orders.*.paid'", "  trunkline subscribe audit 'orders.#'"})
public final class SubscribeCommand extends QueueCommand {
    @Parameters(
            index = "1",
            paramLabel = "PATTERN",
            description = "A topic, in which * stands for one word and # for any number.")
    String pattern = "";

    @Override
    protected void run(Database database) {
        database.execute(new Sql("select trunkline.subscribe(?, ?)", queue, pattern));
        shell().say("Queue " + queue + " subscribes to " + pattern);
    }
}
