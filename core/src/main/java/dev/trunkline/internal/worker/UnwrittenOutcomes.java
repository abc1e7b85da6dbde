package dev.trunkline.internal.worker;

import dev.trunkline.TrunklineException;
import dev.trunkline.internal.db.SqlErrors;
import dev.trunkline.internal.handler.Execution;
import dev.trunkline.internal.handler.HandlerContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The executions that one dispatcher thread has to settle. After a fault it goes on with what is not yet written. */
final class UnwrittenOutcomes {
    private final HandlerContext context;
    private final List<Execution> executions = new ArrayList<>();

    /** In order of queue, so that two workers lock rows in the same order. */
    private final Map<String, OutcomeWriter> byQueue = new TreeMap<>();

    private int executionsAdded;

    UnwrittenOutcomes(HandlerContext context) {
        this.context = context;
    }

    /** To be added to. */
    List<Execution> executions() {
        return executions;
    }

    /** Writes the outcomes, but for the acknowledgements that may go with the claim, whose writers it returns. */
    List<OutcomeWriter> write(boolean keepAcks) {
        sortByQueue();
        List<OutcomeWriter> withAcks = new ArrayList<>();
        for (OutcomeWriter writer : byQueue.values()) {
            try {
                if (keepAcks) {
                    writer.writeFailuresAndReleases();
                    if (!writer.acknowledgements().isEmpty()) {
                        withAcks.add(writer);
                    }
                } else {
                    writer.writeAll();
                }
            } catch (TrunklineException e) {
                if (!SqlErrors.unknownQueue(e)) {
                    throw e;
                }
            }
        }
        return withAcks;
    }

    /** Leaves what is not yet written to the thread that can afford to wait. */
    void handTo(StuckOutcomes stuck) {
        sortByQueue();
        byQueue.forEach((queue, writer) -> stuck.add(
                executions.stream()
                        .filter(execution -> execution.queue().equals(queue))
                        .toList(),
                writer.unwrittenIds()));
        clear();
    }

    private void sortByQueue() {
        for (; executionsAdded < executions.size(); executionsAdded++) {
            Execution execution = executions.get(executionsAdded);
            execution.forEachOutcome(
                    byQueue.computeIfAbsent(execution.queue(), queue -> new OutcomeWriter(context, queue))::add);
        }
    }

    void clear() {
        executions.clear();
        byQueue.clear();
        executionsAdded = 0;
    }
}
