package dev.trunkline.cli;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "help",
        description = "Show the help of a command, as --help does.",
        footerHeading = Main.EXAMPLES,
        footer = "  trunkline help schedule set")
final class HelpCommand extends Subcommand {
    @Parameters(paramLabel = "COMMAND", description = "By default, the list of commands.")
    List<String> names = new ArrayList<>();

    @Override
    void run() {
        CommandLine command = Main.commandLine(shell());
        for (String name : names) {
            command = command.getSubcommands().get(name);
            if (command == null) {
                throw new IllegalArgumentException("there is no command '" + name + "'. See `trunkline --help`.");
            }
        }
        command.usage(shell().out());
    }
}
