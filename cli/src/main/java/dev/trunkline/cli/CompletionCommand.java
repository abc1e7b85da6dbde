package dev.trunkline.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
        name = "completion",
        description = "Print the script that completes commands in bash and zsh.",
        footerHeading = Main.EXAMPLES,
        footer = "  source <(trunkline completion)")
final class CompletionCommand extends Subcommand {
    @Override
    void run() {
        shell().print(AutoComplete.bash("trunkline", Main.commandLine(shell())));
    }
}
