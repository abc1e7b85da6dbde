package dev.trunkline.cli.messages;

import dev.trunkline.cli.command.Consent;
import dev.trunkline.cli.command.QueueCommand;
import dev.trunkline.cli.command.QueueNames;
import dev.trunkline.cli.command.Report;
import dev.trunkline.cli.command.Subcommand;
import dev.trunkline.cli.shell.Failure;
import dev.trunkline.cli.text.Words;
import dev.trunkline.internal.store.QueueStore;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "cancel",
        description = "Remove messages, and stop the handlers that hold them.",
        footerHeading = Subcommand.EXAMPLES,
        footer = "  trunkline cancel emails 17 18")
public final class CancelCommand extends QueueCommand {
    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "ID",
            description = "The ids of ready, delayed, leased or waiting messages.")
    Set<Long> ids = new LinkedHashSet<>();

    @Mixin
    final Consent consent = new Consent();

    @Mixin
    final Report report = new Report();

    @Override
    protected void run(QueueStore store) throws IOException {
        Ids.requireIn(
                store, "messages", QueueNames.stored(store, queue), ids, "ready, delayed, leased or waiting message");
        consent.require(shell(), "remove " + Words.count(ids.size(), "message") + " from " + queue);
        long removed = 0;
        // A commit for each, so that no lock is held while the next is waited for.
        for (long id : ids) {
            removed += store.cancel(queue, id) ? 1 : 0;
        }
        report.done(shell(), "removed", removed, "Cancelled " + Words.count(removed, "message") + ".");
        if (removed < ids.size()) {
            throw new Failure(Words.count(ids.size() - removed, "message") + " had ended in the meantime");
        }
    }
}
