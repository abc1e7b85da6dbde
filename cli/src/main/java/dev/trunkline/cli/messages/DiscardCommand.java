package dev.trunkline.cli.messages;

import dev.trunkline.cli.command.Consent;
import dev.trunkline.cli.command.Subcommand;
import dev.trunkline.cli.text.Words;
import dev.trunkline.internal.store.QueueStore;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "discard",
        description = "Remove dead letters for good.",
        footerHeading = Subcommand.EXAMPLES,
        footer = {"  trunkline discard emails 17 18", "  trunkline discard emails --all --yes"})
public final class DiscardCommand extends DeadLetterChoice {
    @Mixin
    final Consent consent = new Consent();

    @Override
    protected void run(QueueStore store) throws IOException {
        long chosen = count(store);
        long removed = 0;
        if (chosen > 0) {
            consent.require(shell(), "remove " + Words.count(chosen, "dead letter") + " from " + queue);
            removed = all ? store.discardAll(queue) : store.discard(queue, ids);
        }
        report.done(
                shell(), "removed", removed, "Removed " + Words.count(removed, "dead letter") + " from " + queue + ".");
    }
}
