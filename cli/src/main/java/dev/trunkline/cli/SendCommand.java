package dev.trunkline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trunkline.internal.Database;
import dev.trunkline.internal.Envelope;
import dev.trunkline.internal.Outgoing;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "send", description = "Send a message, and print its id.")
final class SendCommand extends QueueCommand {
    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "BODY",
            description = "One JSON value. Without it, the body is standard input.")
    @Nullable
    String body;

    @Override
    void run(Database database) throws IOException {
        String json = body == null ? Bodies.read(shell().in()) : Bodies.parse(body.getBytes(UTF_8));
        var outgoing = new Outgoing(queue, Envelope.Timing.NOW);
        outgoing.add(json, Envelope.PLAIN);
        shell().out().println(outgoing.commit(database).get(0).id());
    }
}
