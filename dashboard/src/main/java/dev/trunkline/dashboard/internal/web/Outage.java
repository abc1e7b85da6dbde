package dev.trunkline.dashboard.internal.web;

import dev.trunkline.TrunklineException;
import dev.trunkline.dashboard.internal.data.Pulse;
import dev.trunkline.internal.db.SqlErrors;
import java.time.Duration;

/** What the pages say when the database fails them. A pool's or a driver's own words are for the log. */
final class Outage {
    private static final String NO_ANSWER = "The database does not answer.";

    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private Outage() {}

    /** Fails soon, where the request itself would wait for as long as the pool does. */
    static void failIfOn(Pulse pulse) {
        if (!pulse.answersWithin(PATIENCE)) {
            throw new TrunklineException(NO_ANSWER, null);
        }
    }

    static String explain(TrunklineException fault) {
        return SqlErrors.outOfReach(fault) ? NO_ANSWER : String.valueOf(fault.getMessage());
    }
}
