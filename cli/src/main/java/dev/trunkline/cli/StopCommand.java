package dev.trunkline.cli;

import picocli.CommandLine.Command;

@Command(
        name = "stop",
        description = {"Stop the local PostgreSQL. Its data stays.", "Ignores --url and TRUNKLINE_URL."},
        footerHeading = Main.EXAMPLES,
        footer = {"  trunkline stop"})
final class StopCommand extends Subcommand {
    @Override
    void run() {
        boolean wasRunning = DatabaseChoice.stopLocal(shell().environment());
        shell().say("The local PostgreSQL " + (wasRunning ? "has stopped." : "is not running."));
    }
}
