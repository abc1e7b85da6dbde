package dev.trunkline.cli.messages;

import dev.trunkline.cli.Failure;
import dev.trunkline.cli.Main;
import dev.trunkline.cli.Words;
import dev.trunkline.internal.Database;
import picocli.CommandLine.Command;

@Command(
        name = "redrive",
        description = "Put dead letters back in their queue, with fresh attempts.",
        footerHeading = Main.EXAMPLES,
        footer = {"  trunkline redrive emails 17 18", "  trunkline redrive emails --all"})
public final class RedriveCommand extends DeadLetterChoice {
    @Override
    protected void run(Database database) {
        long chosen = count(database);
        long redriven = apply(database, "redrive");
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
