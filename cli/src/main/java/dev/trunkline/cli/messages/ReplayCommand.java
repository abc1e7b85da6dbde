package dev.trunkline.cli.messages;

import dev.trunkline.cli.Durations;
import dev.trunkline.cli.Main;
import dev.trunkline.cli.QueueCommand;
import dev.trunkline.cli.QueueNames;
import dev.trunkline.cli.Report;
import dev.trunkline.cli.Times;
import dev.trunkline.cli.Words;
import dev.trunkline.internal.Database;
import dev.trunkline.internal.Sql;
import java.time.Instant;
import java.time.OffsetDateTime;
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
        footerHeading = Main.EXAMPLES,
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
    protected void run(Database database) {
        if ((since == null) == ids.isEmpty() || (since == null && until != null)) {
            throw new IllegalArgumentException(
                    "give either the ids of archived messages, or --since with an optional --until");
        }
        String name = QueueNames.stored(database, queue);
        Ids.requireIn(database, "archived", name, ids, "archived message");
        Sql replay = since == null
                ? new Sql("select trunkline.replay(?, ?)", name, Sql.longs(ids))
                : new Sql(
                        "select trunkline.replay_range(?, ?::timestamptz, ?::timestamptz)",
                        name,
                        moment(database, since),
                        until == null ? Instant.MAX : moment(database, until));
        long sent = database.value(replay, Long.class);
        report.done(
                shell(),
                "sent",
                sent,
                "Sent " + Words.count(sent, "archived message") + " to " + name + " again."
                        + (sent == 0 ? " A queue keeps what is done only if it has --archive-for." : ""));
    }

    private static Instant moment(Database database, String text) {
        if (text.indexOf('-') > 0 || text.contains(":") || text.contains("/")) {
            return Times.parse(text);
        }
        return database.value(new Sql("select clock_timestamp()"), OffsetDateTime.class)
                .toInstant()
                .minus(Durations.parse(text));
    }
}
