package dev.trunkline.micrometer;

import static java.util.Objects.requireNonNull;

import dev.trunkline.Delivery;
import dev.trunkline.internal.observe.Observer;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.observation.transport.ReceiverContext;
import io.micrometer.observation.transport.SenderContext;
import java.util.List;
import java.util.Map;

/** Turns sends and calls of handlers into observations. */
final class Observations implements Observer {
    private static final String DESTINATION = "messaging.destination.name";

    private final ObservationRegistry registry;

    Observations(ObservationRegistry registry) {
        this.registry = registry;
    }

    @Override
    public Span sending(String destination, int messages, Map<String, String> headers) {
        var context = new SenderContext<Map<String, String>>(
                (carrier, name, value) -> requireNonNull(carrier).put(name, value));
        context.setCarrier(headers);
        // A topic may hold an id, so it makes no tag for a meter.
        return start(observation("messaging.client.operation.duration", "send", destination, messages, context)
                .highCardinalityKeyValue(DESTINATION, destination));
    }

    @Override
    public Span handling(String queue, List<? extends Delivery<?>> deliveries) {
        boolean alone = deliveries.size() == 1;
        var context = new ReceiverContext<Map<String, String>>(Map::get);
        context.setCarrier(alone ? deliveries.get(0).headers() : Map.of());
        Observation observation = observation(
                        "messaging.process.duration", "process", queue, deliveries.size(), context)
                .lowCardinalityKeyValue(DESTINATION, queue);
        if (alone) {
            Delivery<?> delivery = deliveries.get(0);
            observation
                    .highCardinalityKeyValue("messaging.message.id", Long.toString(delivery.id()))
                    .highCardinalityKeyValue("messaging.trunkline.attempt", Integer.toString(delivery.attempt()));
        }
        return start(observation);
    }

    private Observation observation(
            String name, String operation, String destination, int messages, Observation.Context context) {
        Observation observation = Observation.createNotStarted(name, () -> context, registry)
                .contextualName(operation + " " + destination)
                .lowCardinalityKeyValue("messaging.system", "trunkline")
                .lowCardinalityKeyValue("messaging.operation.name", operation)
                .lowCardinalityKeyValue("messaging.operation.type", operation);
        return messages == 1
                ? observation
                : observation.highCardinalityKeyValue("messaging.batch.message_count", Integer.toString(messages));
    }

    private static Span start(Observation observation) {
        Observation.Scope scope = observation.start().openScope();
        return failure -> {
            if (failure != null) {
                observation
                        .highCardinalityKeyValue(
                                "error.type", failure.getClass().getName())
                        .error(failure);
            }
            scope.close();
            observation.stop();
        };
    }
}
