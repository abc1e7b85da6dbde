package dev.trunkline.internal.worker;

import dev.trunkline.TrunklineException;
import dev.trunkline.internal.Database;
import dev.trunkline.internal.Sql;
import dev.trunkline.internal.SqlErrors;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The runs that one dispatcher thread has to settle. After a fault it goes on with what is not yet written. */
final class Unsettled {
    private final Database database;
    private final List<Run> runs = new ArrayList<>();

    /** In order of queue, so that two workers lock rows in the same order. */
    private final Map<String, Settlement> byQueue = new TreeMap<>();

    private int runsAdded;

    Unsettled(Database database) {
        this.database = database;
    }

    /** To be added to. */
    List<Run> runs() {
        return runs;
    }

    /** Writes the outcomes, but for the acknowledgements that may go with the claim, which it returns. */
    List<Sql> write(boolean keepAcks) {
        for (; runsAdded < runs.size(); runsAdded++) {
            Run run = runs.get(runsAdded);
            run.forEachOutcome(byQueue.computeIfAbsent(run.queue(), queue -> new Settlement(database, queue))::add);
        }
        List<Sql> acks = new ArrayList<>();
        for (Settlement settlement : byQueue.values()) {
            try {
                if (keepAcks) {
                    settlement.commitSetbacks();
                    settlement.acks().ifPresent(acks::add);
                } else {
                    settlement.commit();
                }
            } catch (TrunklineException e) {
                if (!SqlErrors.unknownQueue(e)) {
                    throw e;
                }
            }
        }
        return acks;
    }

    void clear() {
        runs.clear();
        byQueue.clear();
        runsAdded = 0;
    }
}
