package dev.trunkline.cli.send;

import dev.trunkline.internal.check.Json;
import dev.trunkline.internal.check.Text;
import dev.trunkline.internal.store.Envelope;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What goes with a body. */
final class MessageOptions {
    @Option(names = "--priority", paramLabel = "N", description = "From 1 (first) to 5 (last). 3 by default.")
    int priority = Envelope.Timing.NOW.priority();

    @Option(names = "--key", paramLabel = "KEY", description = "Messages with the same key are handled in order.")
    @Nullable
    String key;

    @Option(
            names = "--unique-key",
            paramLabel = "KEY",
            description = "Send nothing if a message already holds this unique key.")
    @Nullable
    String uniqueKey;

    @Option(names = "--header", paramLabel = "NAME=VALUE", description = "A header. May be repeated.")
    Map<String, String> headers = new LinkedHashMap<>();

    /** When a message is due. */
    static final class Due {
        @Option(names = "--delay", paramLabel = "TIME", description = "Deliver after this long, such as 5m.")
        @Nullable
        Duration delay;

        @Option(
                names = "--run-at",
                paramLabel = "WHEN",
                description = "Deliver from then on, such as '2030-01-31 09:00'.")
        @Nullable
        Instant runAt;
    }

    Envelope envelope(Due due) {
        if (due.delay != null && due.runAt != null) {
            throw new IllegalArgumentException("both --delay and --run-at are given. Give one of them.");
        }
        if (priority < 1 || priority > 5) {
            throw new IllegalArgumentException("--priority is " + priority + ". Give 1 (first) to 5 (last).");
        }
        return new Envelope(
                headers.isEmpty() ? null : Json.standard().write("the headers object", headers, Json.MAX_HEADER_BYTES),
                key == null ? null : Text.requireKey("--key", key),
                uniqueKey == null ? null : Text.requireKey("--unique-key", uniqueKey),
                new Envelope.Timing(due.delay, due.runAt, priority));
    }
}
