package dev.trunkline.micrometer;

import static io.opentelemetry.api.common.AttributeKey.stringKey;
import static java.time.Duration.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.trunkline.MessageQueue;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler.FirstMatchingCompositeObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.handler.DefaultTracingObservationHandler;
import io.micrometer.tracing.handler.PropagatingReceiverTracingObservationHandler;
import io.micrometer.tracing.handler.PropagatingSenderTracingObservationHandler;
import io.micrometer.tracing.otel.bridge.OtelCurrentTraceContext;
import io.micrometer.tracing.otel.bridge.OtelPropagator;
import io.micrometer.tracing.otel.bridge.OtelTracer;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.propagation.ContextPropagators;
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;

class TracingTest extends WithTrunkline {
    private final InMemorySpanExporter exporter = InMemorySpanExporter.create();
    private final ObservationRegistry observations = ObservationRegistry.create();
    private MessageQueue<Integer> jobs;

    @BeforeEach
    void trace() {
        var otel = SdkTracerProvider.builder()
                .addSpanProcessor(SimpleSpanProcessor.create(exporter))
                .build()
                .get("test");
        var tracer = new OtelTracer(otel, new OtelCurrentTraceContext(), event -> {});
        var propagator = new OtelPropagator(ContextPropagators.create(W3CTraceContextPropagator.getInstance()), otel);
        observations
                .observationConfig()
                .observationHandler(new FirstMatchingCompositeObservationHandler(
                        new PropagatingSenderTracingObservationHandler<>(tracer, propagator),
                        new PropagatingReceiverTracingObservationHandler<>(tracer, propagator),
                        new DefaultTracingObservationHandler(tracer)));
        TrunklineTracing.enable(trunkline, observations);
        jobs = trunkline.queue(
                "jobs", Integer.class, settings -> settings.packed().backoff(ZERO, ZERO));
    }

    @ParameterizedTest
    @ValueSource(strings = {"send", "sendAsync", "sendBatch", "publish"})
    void oneTraceRunsFromTheRequestIntoTheHandler(String way) {
        jobs.subscribe("jobs");
        Observation.createNotStarted("request", observations).observe(() -> switch (way) {
            case "send" -> jobs.send(1);
            case "sendAsync" -> jobs.sendAsync(1).join();
            case "sendBatch" -> jobs.sendBatch(List.of(1));
            default -> trunkline.publish("jobs", 1);
        });
        jobs.worker().start(delivery -> Observation.start("step", observations).stop());

        SpanData process = awaitSpans("process jobs", 1).get(0);
        SpanData send = awaitSpans("send jobs", 1).get(0);
        SpanData request = awaitSpans("request", 1).get(0);
        assertThat(send.getParentSpanId()).isEqualTo(request.getSpanId());
        assertThat(process.getParentSpanId()).isEqualTo(send.getSpanId());
        assertThat(awaitSpans("step", 1).get(0).getParentSpanId()).isEqualTo(process.getSpanId());
        assertThat(process.getTraceId()).isEqualTo(request.getTraceId());
        assertThat(List.of(send.getKind(), process.getKind())).containsExactly(SpanKind.PRODUCER, SpanKind.CONSUMER);
        assertThat(send.getAttributes().get(stringKey("messaging.destination.name")))
                .isEqualTo("jobs");
        Map<String, Object> attributes = new TreeMap<>();
        process.getAttributes().forEach((key, value) -> attributes.put(key.getKey(), value));
        assertThat(attributes)
                .isEqualTo(Map.of(
                        "messaging.system", "trunkline",
                        "messaging.operation.name", "process",
                        "messaging.operation.type", "process",
                        "messaging.destination.name", "jobs",
                        "messaging.message.id", "1",
                        "messaging.trunkline.attempt", "1"));
    }

    @Test
    void eachAttemptIsASpanOfTheSameTraceAndAFailureIsAnError() {
        jobs.send(1);
        jobs.worker().start(delivery -> {
            if (delivery.attempt() == 1) {
                throw new IllegalStateException("not yet");
            }
        });

        List<SpanData> attempts = awaitSpans("process jobs", 2);
        assertThat(attempts)
                .extracting(SpanData::getParentSpanId)
                .containsOnly(awaitSpans("send jobs", 1).get(0).getSpanId());
        assertThat(attempts.get(0).getStatus().getStatusCode()).isEqualTo(StatusCode.ERROR);
        assertThat(attempts.get(1).getStatus().getStatusCode()).isNotEqualTo(StatusCode.ERROR);
    }

    @Test
    void aRefusedSendIsAnErrorAndLeavesNoScopeOpen() {
        assertThatThrownBy(() -> jobs.send(null)).isInstanceOf(IllegalArgumentException.class);

        assertThat(awaitSpans("send jobs", 1).get(0).getStatus().getStatusCode())
                .isEqualTo(StatusCode.ERROR);
        assertThat(observations.getCurrentObservation()).isNull();
    }

    @Test
    void aBatchBeginsATraceOfItsOwn() {
        jobs.sendBatch(List.of(1, 2, 3));
        jobs.worker().batches(3, ZERO).start(batch -> {});

        SpanData process = awaitSpans("process jobs", 1).get(0);
        assertThat(process.getParentSpanContext().isValid()).isFalse();
        assertThat(process.getAttributes().get(stringKey("messaging.batch.message_count")))
                .isEqualTo("3");
    }

    @Test
    void theLoggingContextNamesTheMessageDuringTheCallOnly() throws Exception {
        var thread = Executors.newSingleThreadExecutor();
        var during = new CompletableFuture<Map<String, String>>();
        jobs.send(1);
        try (var unused =
                jobs.worker().executor(thread).start(delivery -> during.complete(MDC.getCopyOfContextMap()))) {
            assertThat(during.get())
                    .isEqualTo(Map.of("trunkline.queue", "jobs", "trunkline.id", "1", "trunkline.attempt", "1"));
            assertThat(thread.submit(MDC::getCopyOfContextMap).get()).isNullOrEmpty();
        } finally {
            thread.shutdown();
        }
    }

    private List<SpanData> awaitSpans(String name, int count) {
        return await().until(
                        () -> exporter.getFinishedSpanItems().stream()
                                .filter(span -> span.getName().equals(name))
                                .toList(),
                        spans -> spans.size() == count);
    }
}
