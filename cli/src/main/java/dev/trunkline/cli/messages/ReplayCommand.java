package dev.trunkline.cli.messages;

import dev.trunkline.cli.command.QueueCommand;
import dev.trunkline.cli.command.QueueNames;
import dev.trunkline.cli.command.Report;
import dev.trunkline.cli.command.Subcommand;
import dev.trunkline.cli.text.Durations;
import dev.trunkline.cli.text.Times;
import dev.trunkline.cli.text.Words;
import dev.trunkline.internal.store.QueueStore;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "replay",
        description = "Send archived messages again, as new messages.",
        footerHeading = Subcommand.EXAMPLES,
        footer = {
            "  trunkline replay emails 17 18",
            "  trunkline replay emails --since 2h",
            "  trunkline replay emails --since 2030-01-30 --until '2030-01-31 09:00'"
        })
public final class ReplayCommand extends QueueCommand {
    @Parameters(index = "1..*", paramLabel = "ID", description = "The ids of archived messages.")
    Set<Long> ids = new LinkedHashSet<>();

    @Option(
            names = "--since",
            paramLabel = "WHEN",
            description = "Those done since then: a date and time, or how long ago.")
    @Nullable
    String since;

    @Option(names = "--until", paramLabel = "WHEN", description = "With --since: only those done before then.")
    @Nullable
    String until;

    @Mixin
    final Report report = new Report();

    @Override
    protected void run(QueueStore store) {
        if ((since == null) == ids.isEmpty() || (since == null && until != null)) {
            throw new IllegalArgumentException(
                    "give either the ids of archived messages, or --since with an optional --until");
        }
        String name = QueueNames.stored(store, queue);
        Ids.requireIn(store, "archived", name, ids, "archived message");
        long sent = since == null
                ? store.replay(name, ids)
                : store.replay(name, moment(store, since), until == null ? Instant.MAX : moment(store, until));
        report.done(
                shell(),
                "sent",
                sent,
                "Sent " + Words.count(sent, "archived message") + " to " + name + " again."
                        + (sent == 0 ? " A queue keeps what is done only if it has --archive-for." : ""));
    }

    private static Instant moment(QueueStore store, String text) {
        if (text.indexOf('-') > 0 || text.contains(":") || text.contains("/")) {
            return Times.parse(text);
        }
        return store.now().minus(Durations.parse(text));
    }
}
