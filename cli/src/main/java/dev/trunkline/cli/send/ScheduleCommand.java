package dev.trunkline.cli.send;

import dev.trunkline.cli.command.DatabaseCommand;
import dev.trunkline.cli.command.Report;
import dev.trunkline.cli.command.Subcommand;
import dev.trunkline.cli.shell.Failure;
import dev.trunkline.cli.text.Times;
import dev.trunkline.internal.check.TypedDurations;
import dev.trunkline.internal.store.QueueStore;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "schedule",
        description = "List, set or remove schedules, which send at set times.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {ScheduleCommand.Listing.class, ScheduleSetCommand.class, ScheduleCommand.Removal.class},
        footerHeading = Subcommand.EXAMPLES,
        footer = {
            "  trunkline schedule list",
            "  trunkline schedule set weekly reports '{}' --cron '0 3 * * MON' --zone UTC",
            "  trunkline schedule remove weekly"
        })
public final class ScheduleCommand {
    @Command(
            name = "list",
            description = "List the schedules, soonest first.",
            footerHeading = Subcommand.EXAMPLES,
            footer = "  trunkline schedule list --json")
    static final class Listing extends DatabaseCommand {
        private static final Report.Listing SCHEDULES = new Report.Listing(
                """
                select schedule, queue, cron, zone, round(extract(epoch from every), 3) as every_seconds, missed_runs,
                       next_at, last_at, body, headers
                  from trunkline.schedules order by next_at, schedule""",
                List.of("SCHEDULE", "QUEUE", "RUNS", "NEXT", "LAST"),
                row -> List.of(
                        row.getString("schedule"),
                        row.getString("queue"),
                        timing(row),
                        Times.format(row.getObject("next_at", OffsetDateTime.class)),
                        Times.format(row.getObject("last_at", OffsetDateTime.class))));

        @Mixin
        final Report report = new Report();

        @Override
        protected void run(QueueStore store) {
            report.print(shell(), report.lines(store, SCHEDULES), "There are no schedules.");
        }

        private static String timing(ResultSet row) throws SQLException {
            BigDecimal seconds = row.getBigDecimal("every_seconds");
            return seconds == null
                    ? row.getString("cron") + " in " + row.getString("zone")
                    : "every "
                            + TypedDurations.exact(
                                    Duration.ofMillis(seconds.movePointRight(3).longValue()));
        }
    }

    @Command(
            name = "remove",
            description = "Remove a schedule. What it has sent stays.",
            footerHeading = Subcommand.EXAMPLES,
            footer = "  trunkline schedule remove weekly")
    static final class Removal extends DatabaseCommand {
        @Parameters(paramLabel = "NAME", description = "The schedule's name.")
        String name = "";

        @Override
        protected void run(QueueStore store) {
            if (!store.unschedule(name)) {
                throw new Failure("schedule \"" + name + "\" does not exist. See `trunkline schedule list`.");
            }
            shell().say("Removed schedule " + name + ".");
        }
    }
}
