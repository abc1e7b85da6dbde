package dev.trunkline.cli.local;

import dev.trunkline.cli.command.Subcommand;
import dev.trunkline.cli.database.DatabaseChoice;
import picocli.CommandLine.Command;

@Command(
        name = "stop",
        description = {"Stop the local PostgreSQL. Its data stays.", "Ignores --url and TRUNKLINE_URL."},
        footerHeading = Subcommand.EXAMPLES,
        footer = {"  trunkline stop"})
public final class StopCommand extends Subcommand {
    @Override
    protected void run() {
        boolean wasRunning = DatabaseChoice.stopLocal(shell().environment());
        shell().say("The local PostgreSQL " + (wasRunning ? "has stopped." : "is not running."));
    }
}
