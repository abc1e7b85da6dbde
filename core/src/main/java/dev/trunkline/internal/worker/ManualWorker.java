package dev.trunkline.internal.worker;

import static java.util.Objects.requireNonNull;

import dev.trunkline.internal.Database;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A worker's steps, taken one at a time on the caller's thread, for the test kit. Nothing renews or times its runs. */
public final class ManualWorker {
    private final Database database;
    private final WorkerPlan plan;

    public ManualWorker(Database database, WorkerPlan plan) {
        this.database = database;
        this.plan = plan;
    }

    /** The next message, or a batch that need not be full. Empty if nothing is due. */
    public List<Claimed> claim() {
        int size = plan.batching() == null ? 1 : plan.batching().size();
        List<Claim.Turn> turns = plan.sources().stream()
                .map(source -> new Claim.Turn(source.queue(), size))
                .toList();
        var request = new Claim.Request(turns, size, Claim.Caution.NONE, Duration.ZERO);
        while (true) {
            Claim claim = database.call(connection -> Claim.make(connection, database.observers(), List.of(), request));
            if (!claim.messages().isEmpty() || claim.comeAgainIn() == null) {
                return claim.messages();
            }
        }
    }

    /** Calls the handler, and returns the outcomes, which are the caller's to write. */
    public Map<Claimed, Outcome> perform(List<Claimed> messages) {
        var run = new Run(messages, System.nanoTime(), plan.timeout(), unheeded -> {});
        run.perform(jobFor(run.queue()));
        Map<Claimed, Outcome> outcomes = new LinkedHashMap<>();
        run.forEachOutcome(outcomes::put);
        return outcomes;
    }

    public boolean isTransactional(String queue) {
        return jobFor(queue).isTransactional();
    }

    private Job<?> jobFor(String queue) {
        return requireNonNull(plan.jobs().get(queue));
    }
}
