package dev.trunkline.cli.send;

import dev.trunkline.MissedRuns;
import dev.trunkline.cli.command.DatabaseCommand;
import dev.trunkline.cli.command.QueueNames;
import dev.trunkline.cli.command.Report;
import dev.trunkline.cli.command.Subcommand;
import dev.trunkline.cli.input.Bodies;
import dev.trunkline.cli.text.Times;
import dev.trunkline.internal.check.Json;
import dev.trunkline.internal.schedule.CronTimes;
import dev.trunkline.internal.schedule.Recurrence;
import dev.trunkline.internal.schedule.Scheduler;
import dev.trunkline.internal.store.Envelope;
import dev.trunkline.internal.store.QueueStore;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "set",
        description = {
            "Create or replace a schedule, and show its next runs.",
            "It sends while any worker or application has the database open."
        },
        footerHeading = Subcommand.EXAMPLES,
        footer = {
            "  trunkline schedule set weekly reports '{}' --cron '0 3 * * MON' --zone UTC",
            "  trunkline schedule set poll feeds '\"all\"' --every 5m --unique-key poll"
        })
final class ScheduleSetCommand extends DatabaseCommand {
    private static final int RUNS_SHOWN = 3;

    @Parameters(index = "0", paramLabel = "NAME", description = "The schedule's name.")
    String name = "";

    @Parameters(index = "1", paramLabel = "QUEUE", description = "The queue that it sends to.")
    String queue = "";

    @Parameters(
            index = "2",
            arity = "0..1",
            paramLabel = "BODY",
            description = "One JSON value. Without it, the body is standard input.")
    @Nullable
    String body;

    @Option(
            names = "--cron",
            paramLabel = "CRON",
            description = "Minute, hour, day, month and weekday, in quotes, or a name such as @daily.")
    @Nullable
    String cron;

    @Option(names = "--zone", paramLabel = "ZONE", description = "The time zone of --cron. By default, this machine's.")
    @Nullable
    ZoneId zone;

    @Option(names = "--every", paramLabel = "TIME", description = "A fixed interval, in place of --cron.")
    @Nullable
    Duration every;

    @Option(
            names = "--missed-runs",
            paramLabel = "RULE",
            description = "For runs that were missed: once (the default), skip or all.")
    MissedRuns missed = MissedRuns.ONCE;

    @Mixin
    final MessageOptions options = new MessageOptions();

    @Mixin
    final Report report = new Report();

    @Override
    protected void run(QueueStore store) throws IOException {
        ZoneId clock = Objects.requireNonNullElse(zone, ZoneId.systemDefault());
        Recurrence times = times(clock);
        String storedQueue = QueueNames.stored(store, queue);
        String json = Bodies.of(body, shell());
        Envelope envelope = options.envelope(new MessageOptions.Due());
        Instant next;
        try (var scheduler = new Scheduler(store)) {
            next = scheduler
                    .declare(name, times, missed, storedQueue, json, envelope)
                    .nextAt();
        }
        if (cron != null && zone == null) {
            shell().say("The schedule goes by this machine's time zone, " + clock + ". Name another with --zone.");
        }
        Stream<Instant> runs = Stream.iterate(next, times::after).limit(RUNS_SHOWN);
        if (report.isJson()) {
            Map<String, Object> fields = new LinkedHashMap<>();
            fields.put("next_runs", runs.map(Instant::toString).toList());
            if (cron != null) {
                fields.put("zone", clock.getId());
            }
            shell().print(Json.standard().mapper().writeValueAsString(fields));
        } else {
            shell().say("Schedule " + name + " is set. Its next runs, in " + clock + ", if a worker is running:");
            runs.forEach(run -> shell().print(Times.format(run, clock)));
        }
    }

    private Recurrence times(ZoneId clock) {
        if (cron != null && every == null) {
            return new CronTimes(cron, clock);
        }
        if (every != null && cron == null && zone == null) {
            return new Recurrence.Every(every);
        }
        throw new IllegalArgumentException("give either --cron with an optional --zone, or --every");
    }
}
