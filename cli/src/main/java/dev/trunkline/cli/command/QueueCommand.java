package dev.trunkline.cli.command;

import picocli.CommandLine.Parameters;

/** A command whose first argument is a queue. */
@SuppressWarnings("NullAway.Init") // Picocli sets the field.
public abstract class QueueCommand extends DatabaseCommand {
    @Parameters(index = "0", paramLabel = "QUEUE", description = "The queue's name.")
    protected String queue;
}
