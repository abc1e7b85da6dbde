package dev.trunkline.cli.send;

import dev.trunkline.cli.command.DatabaseCommand;
import dev.trunkline.cli.command.Report;
import dev.trunkline.cli.command.Subcommand;
import dev.trunkline.cli.input.Bodies;
import dev.trunkline.cli.text.Words;
import dev.trunkline.internal.check.Text;
import dev.trunkline.internal.store.Envelope;
import dev.trunkline.internal.store.QueueStore;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "publish",
        description = "Send a copy to each queue that subscribes to a topic.",
        footerHeading = Subcommand.EXAMPLES,
        footer = "  trunkline publish orders.eu.paid '{\"order\": 42}'")
public final class PublishCommand extends DatabaseCommand {
    @Parameters(index = "0", paramLabel = "TOPIC", description = "Words with dots between them.")
    String topic = "";

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "BODY",
            description = "One JSON value. Without it, the body is standard input.")
    @Nullable
    String body;

    @Mixin
    final MessageOptions options = new MessageOptions();

    @Mixin
    final MessageOptions.Due due = new MessageOptions.Due();

    @Mixin
    final Report report = new Report();

    @Override
    protected void run(QueueStore store) throws IOException {
        Envelope envelope = options.envelope(due);
        int queues = store.publish(null, Text.requireTopic(topic), Bodies.of(body, shell()), envelope);
        report.done(
                shell(),
                "queues",
                queues,
                queues == 0
                        ? "Nothing was sent: no queue subscribes to " + topic
                        : "Published to " + Words.count(queues, "queue") + ".");
    }
}
