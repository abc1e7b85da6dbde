package dev.trunkline.cli.messages;

import dev.trunkline.cli.command.QueueCommand;
import dev.trunkline.cli.command.Subcommand;
import dev.trunkline.cli.shell.Failure;
import dev.trunkline.internal.store.QueueStore;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "ack",
        description = "Acknowledge a received message: it is done.",
        footerHeading = Subcommand.EXAMPLES,
        footer = "  trunkline ack emails 17 42")
public final class AckCommand extends QueueCommand {
    @Parameters(index = "1", paramLabel = "ID", description = "The id that receive printed.")
    long id;

    @Parameters(index = "2", paramLabel = "TOKEN", description = "The token that receive printed.")
    long token;

    @Override
    protected void run(QueueStore store) {
        if (store.ack(queue, new long[] {id}, new long[] {token}) == 0) {
            throw new Failure("token " + token + " does not hold message " + id + " of queue " + queue
                    + ". The message is already done or cancelled, has a new holder, or never had this token.");
        }
    }
}
