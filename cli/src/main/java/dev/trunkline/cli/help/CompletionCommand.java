package dev.trunkline.cli.help;

import dev.trunkline.cli.command.Subcommand;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
        name = "completion",
        description = "Print the script that completes commands in bash and zsh.",
        footerHeading = Subcommand.EXAMPLES,
        footer = "  source <(trunkline completion)")
public final class CompletionCommand extends Subcommand {
    @Override
    protected void run() {
        shell().print(AutoComplete.bash("trunkline", program()));
    }
}
