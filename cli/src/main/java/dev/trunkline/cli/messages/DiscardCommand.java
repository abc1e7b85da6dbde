package dev.trunkline.cli.messages;

import dev.trunkline.cli.Consent;
import dev.trunkline.cli.Main;
import dev.trunkline.cli.Words;
import dev.trunkline.internal.Database;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "discard",
        description = "Remove dead letters for good.",
        footerHeading = Main.EXAMPLES,
        footer = {"  trunkline discard emails 17 18", "  trunkline discard emails --all --yes"})
public final class DiscardCommand extends DeadLetterChoice {
    @Mixin
    final Consent consent = new Consent();

    @Override
    protected void run(Database database) throws IOException {
        long chosen = count(database);
        long removed = 0;
        if (chosen > 0) {
            consent.require(shell(), "remove " + Words.count(chosen, "dead letter") + " from " + queue);
            removed = apply(database, "discard");
        }
        report.done(
                shell(), "removed", removed, "Removed " + Words.count(removed, "dead letter") + " from " + queue + ".");
    }
}
