package dev.trunkline.spring;

import static java.util.Objects.requireNonNullElse;
import static org.springframework.transaction.TransactionDefinition.ISOLATION_DEFAULT;
import static org.springframework.transaction.TransactionDefinition.ISOLATION_READ_COMMITTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_MANDATORY;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NESTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_REQUIRED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_REQUIRES_NEW;

import dev.trunkline.Trunkline;
import dev.trunkline.internal.Engines;
import dev.trunkline.internal.check.Checks;
import dev.trunkline.internal.handler.HandlerContext;
import dev.trunkline.internal.handler.HandlerInvoker;
import dev.trunkline.internal.handler.HandlerTransaction;
import dev.trunkline.internal.worker.QueueSource;
import dev.trunkline.internal.worker.WorkerPlan;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.BeanFactoryAnnotationUtils;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.AnnotationTransactionAttributeSource;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import org.springframework.util.StringUtils;

/** Turns a handler method, its annotations and the properties into a worker's plan. */
final class Plans {
    private static final Set<Integer> NEED_A_TRANSACTION =
            Set.of(PROPAGATION_REQUIRED, PROPAGATION_MANDATORY, PROPAGATION_NESTED, PROPAGATION_REQUIRES_NEW);

    private final Trunkline trunkline;
    private final TrunklineProperties properties;
    private final ConfigurableApplicationContext context;
    private final AnnotationTransactionAttributeSource attributes = new AnnotationTransactionAttributeSource(false);

    Plans(Trunkline trunkline, TrunklineProperties properties, ConfigurableApplicationContext context) {
        this.trunkline = trunkline;
        this.properties = properties;
        this.context = context;
    }

    WorkerPlan of(HandlerMethod handler) {
        try {
            QueueHandler annotated = handler.options;
            String queue = trunkline
                    .queue(resolved(annotated.value()), handler.bodyType)
                    .name();
            TrunklineProperties.Worker given = properties.workerOf(queue);
            Duration timeout = duration(given.timeout(), annotated.timeout());
            return new WorkerPlan(
                    List.of(new QueueSource(queue, 0, invoker(handler))),
                    batching(handler, given),
                    Checks.positive("concurrency", requireNonNullElse(given.concurrency(), annotated.concurrency())),
                    Checks.positive("timeout", requireNonNullElse(timeout, Checks.LONGEST)),
                    Checks.notNegative(
                            "trunkline.workers.grace-period",
                            properties.workers().gracePeriod()),
                    null);
        } catch (IllegalArgumentException e) {
            throw handler.refusal(String.valueOf(e.getMessage()));
        }
    }

    private WorkerPlan.@Nullable Batching batching(HandlerMethod handler, TrunklineProperties.Worker given) {
        Integer size = given.batchSize();
        if (size == null && handler.options.batchSize() != 0) {
            size = handler.options.batchSize();
        }
        Duration wait = duration(given.batchWait(), handler.options.batchWait());
        if (handler.takesBatches()) {
            return new WorkerPlan.Batching(
                    Checks.positive("batchSize", requireNonNullElse(size, 1000)),
                    Checks.notNegative("batchWait", requireNonNullElse(wait, Duration.ofSeconds(1))));
        }
        if (size != null || wait != null) {
            throw new IllegalArgumentException(
                    "it has options for batches, but takes one message. Take a List or a Batch.");
        }
        return null;
    }

    private HandlerInvoker<?> invoker(HandlerMethod handler) {
        HandlerContext handlerContext = Engines.of(trunkline).context();
        TransactionAttribute attribute = attributes.getTransactionAttribute(handler.method, handler.beanType);
        if (attribute == null
                || attribute.isReadOnly()
                || !NEED_A_TRANSACTION.contains(attribute.getPropagationBehavior())) {
            return HandlerInvoker.of(handlerContext, handler.bodyType, handler::call);
        }
        return HandlerInvoker.inTransaction(
                handlerContext, handler.bodyType, transactions(attribute), (tx, batch) -> handler.call(batch));
    }

    /** They enclose the method's own {@code @Transactional}, which joins them. */
    private Supplier<HandlerTransaction> transactions(TransactionAttribute attribute) {
        if (attribute.getPropagationBehavior() == PROPAGATION_REQUIRES_NEW) {
            throw new IllegalArgumentException(
                    "with REQUIRES_NEW its writes would commit apart from the acknowledgement. Leave the propagation out.");
        }
        if (!Set.of(ISOLATION_DEFAULT, ISOLATION_READ_COMMITTED).contains(attribute.getIsolationLevel())) {
            throw new IllegalArgumentException("an acknowledgement needs READ COMMITTED. Leave the isolation out.");
        }
        PlatformTransactionManager manager = StringUtils.hasText(attribute.getQualifier())
                ? BeanFactoryAnnotationUtils.qualifiedBeanOfType(
                        context.getBeanFactory(),
                        PlatformTransactionManager.class,
                        resolved(Objects.toString(attribute.getQualifier())))
                : context.getBean(PlatformTransactionManager.class);
        var definition = new DefaultTransactionDefinition(PROPAGATION_REQUIRES_NEW);
        definition.setTimeout(attribute.getTimeout());
        Supplier<HandlerTransaction> transactions = () -> new ManagedTransaction(
                manager, definition, Engines.of(trunkline).store().database().dataSource());
        // A wrong manager shows now, and not at the first message.
        try (HandlerTransaction trial = transactions.get()) {
            var unused = trial.connection();
        }
        return transactions;
    }

    private @Nullable Duration duration(@Nullable Duration property, String annotated) {
        return property != null || annotated.isEmpty() ? property : DurationStyle.detectAndParse(resolved(annotated));
    }

    private String resolved(String text) {
        return context.getEnvironment().resolveRequiredPlaceholders(text);
    }
}
