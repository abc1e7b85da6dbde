package dev.trunkline.cli.messages;

import dev.trunkline.cli.Failure;
import dev.trunkline.cli.Main;
import dev.trunkline.cli.QueueCommand;
import dev.trunkline.internal.Database;
import dev.trunkline.internal.Sql;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "ack",
        description = "Acknowledge a received message: it is done.",
        footerHeading = Main.EXAMPLES,
        footer = "  trunkline ack emails 17 42")
public final class AckCommand extends QueueCommand {
    @Parameters(index = "1", paramLabel = "ID", description = "The id that receive printed.")
    long id;

    @Parameters(index = "2", paramLabel = "TOKEN", description = "The token that receive printed.")
    long token;

    @Override
    protected void run(Database database) {
        if (!database.value(new Sql("select trunkline.ack(?, ?, ?)", queue, id, token), Boolean.class)) {
            throw new Failure("token " + token + " does not hold message " + id + " of queue " + queue
                    + ". The message is already done or cancelled, has a new holder, or never had this token.");
        }
    }
}
