package dev.trunkline.cli.help;

import dev.trunkline.cli.command.Subcommand;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "help",
        description = "Show the help of a command, as --help does.",
        footerHeading = Subcommand.EXAMPLES,
        footer = "  trunkline help schedule set")
public final class HelpCommand extends Subcommand {
    @Parameters(paramLabel = "COMMAND", description = "By default, the list of commands.")
    List<String> names = new ArrayList<>();

    @Override
    protected void run() {
        CommandLine command = program();
        for (String name : names) {
            command = command.getSubcommands().get(name);
            if (command == null) {
                throw new IllegalArgumentException("there is no command '" + name + "'. See `trunkline --help`.");
            }
        }
        command.usage(shell().out());
    }
}
