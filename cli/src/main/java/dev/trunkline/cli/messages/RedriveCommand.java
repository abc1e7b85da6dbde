package dev.trunkline.cli.messages;

import dev.trunkline.cli.command.Subcommand;
import dev.trunkline.cli.shell.Failure;
import dev.trunkline.cli.text.Words;
import dev.trunkline.internal.store.QueueStore;
import picocli.CommandLine.Command;

@Command(
        name = "redrive",
        description = "Put dead letters back in their queue, with fresh attempts.",
        footerHeading = Subcommand.EXAMPLES,
        footer = {"  trunkline redrive emails 17 18", "  trunkline redrive emails --all"})
public final class RedriveCommand extends DeadLetterChoice {
    @Override
    protected void run(QueueStore store) {
        long chosen = count(store);
        long redriven = all ? store.redriveAll(queue) : store.redrive(queue, ids);
        report.done(
                shell(),
                "redriven",
                redriven,
                "Put " + Words.count(redriven, "dead letter") + " back in " + queue + ".");
        if (redriven < chosen) {
            throw new Failure(Words.count(chosen - redriven, "dead letter")
                    + " did not go back. One stays dead while a live message holds its unique key.");
        }
    }
}
