package dev.trunkline.spring;

import dev.trunkline.Trunkline;
import dev.trunkline.Worker;
import dev.trunkline.internal.Engines;
import dev.trunkline.internal.engine.Engine;
import dev.trunkline.internal.worker.WorkerPlan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;

/**
 * The workers of all {@link QueueHandler}s. They are checked while the application starts, run once it is ready, and
 * drain in the first phase of its shutdown, while every bean that a handler uses is still there.
 */
final class Workers implements SmartInitializingSingleton, ApplicationListener<ApplicationReadyEvent>, SmartLifecycle {
    private final Trunkline trunkline;
    private final TrunklineProperties properties;
    private final ConfigurableApplicationContext context;
    private final List<WorkerPlan> plans = new ArrayList<>();
    private final List<Worker> started = new ArrayList<>();
    private boolean ready;
    private volatile boolean running;

    Workers(Trunkline trunkline, TrunklineProperties properties, ConfigurableApplicationContext context) {
        this.trunkline = trunkline;
        this.properties = properties;
        this.context = context;
    }

    @Override
    public synchronized void afterSingletonsInstantiated() {
        var planner = new Plans(trunkline, properties, context);
        Map<String, HandlerMethod> byQueue = new HashMap<>();
        for (HandlerMethod handler : HandlerMethod.findAll(context.getBeanFactory())) {
            WorkerPlan plan = planner.of(handler);
            HandlerMethod rival = byQueue.put(plan.sources().get(0).queue(), handler);
            if (rival != null) {
                throw handler.refusal(rival + " handles the same queue, and each message would go to only one of them."
                        + " Give each a queue, and publish to a topic.");
            }
            plans.add(plan);
        }
        Declarations.schedules(trunkline, properties);
    }

    @Override
    public synchronized void onApplicationEvent(ApplicationReadyEvent event) {
        // A parent context hears of its child's readiness too, and may have no event of its own.
        ready = true;
        startIfDue();
    }

    @Override
    public synchronized void start() {
        running = true;
        startIfDue();
    }

    @Override
    public synchronized void stop() {
        running = false;
        Engine.closeTogether(started);
        started.clear();
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    private void startIfDue() {
        if (ready && running && started.isEmpty() && properties.workers().enabled()) {
            plans.forEach(plan -> started.add(Engines.of(trunkline).startWorker(plan)));
        }
    }
}
