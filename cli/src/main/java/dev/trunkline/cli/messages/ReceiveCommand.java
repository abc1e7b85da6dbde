package dev.trunkline.cli.messages;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.trunkline.cli.Failure;
import dev.trunkline.cli.Main;
import dev.trunkline.cli.QueueCommand;
import dev.trunkline.cli.Shell;
import dev.trunkline.internal.Checks;
import dev.trunkline.internal.Database;
import dev.trunkline.internal.Sql;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "receive",
        description = {
            "Lease messages, and print each as a line of JSON.",
            "A message that is not acknowledged comes back when its lease ends."
        },
        footerHeading = Main.EXAMPLES,
        footer = {"  trunkline receive emails", "  trunkline receive emails --max 100 --wait 5s --ack"})
public final class ReceiveCommand extends QueueCommand {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(100);

    // The database writes the line, so that the body is never parsed on its way out.
    private static final String RECEIVE = """
            select m.id, m.token, row_to_json(m)::text
              from (select id, token, attempt, body, headers, key, checkpoint, enqueued_at, leased_until
                      from trunkline.receive(?, ?, worker => 'trunkline receive')) m""";

    private record Message(long id, long token, String json) {}

    @Option(names = "--max", paramLabel = "N", description = "Take up to this many. 1 by default.")
    int max = 1;

    @Option(names = "--wait", paramLabel = "TIME", description = "If none is ready, wait up to this long, such as 5s.")
    Duration wait = Duration.ZERO;

    @Option(names = "--ack", description = "Acknowledge the messages once they are printed.")
    boolean ack;

    @Override
    protected void run(Database database) throws InterruptedException {
        List<Message> messages = receive(database);
        messages.forEach(message -> shell().out().println(Shell.printable(message.json())));
        if (shell().out().checkError()) {
            throw new Failure("standard output could not be written. The messages come back when their leases end.");
        }
        if (messages.isEmpty()) {
            shell().say("No message is ready.");
        } else if (ack) {
            acknowledge(database, messages);
        }
    }

    private List<Message> receive(Database database) throws InterruptedException {
        var receive = new Sql(RECEIVE, queue, Checks.positive("--max", max));
        long deadline = System.nanoTime() + wait.toNanos();
        while (true) {
            List<Message> messages =
                    database.list(receive, row -> new Message(row.getLong(1), row.getLong(2), row.getString(3)));
            long left = deadline - System.nanoTime();
            if (!messages.isEmpty() || left <= 0) {
                return messages;
            }
            NANOSECONDS.sleep(Math.min(left, POLL_INTERVAL.toNanos()));
        }
    }

    private void acknowledge(Database database, List<Message> messages) {
        var acknowledge = new Sql(
                "select count(*) from trunkline.ack_batch(?, ?, ?)",
                queue,
                messages.stream().mapToLong(Message::id).toArray(),
                messages.stream().mapToLong(Message::token).toArray());
        long refused = messages.size() - database.value(acknowledge, Long.class);
        if (refused > 0) {
            throw new Failure(refused + " of " + messages.size() + " messages were printed but not acknowledged: they"
                    + " were cancelled, or their leases ran out and they have a new holder.");
        }
    }
}
