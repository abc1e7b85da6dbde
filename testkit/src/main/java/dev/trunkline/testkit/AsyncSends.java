package dev.trunkline.testkit;

import dev.trunkline.TrunklineException;
import dev.trunkline.internal.check.Checks;
import dev.trunkline.internal.engine.Engine;

/** What {@code sendAsync} has accepted counts as sent, for every question that a test asks. */
final class AsyncSends {
    private AsyncSends() {}

    static void flush(Engine engine) {
        try {
            engine.asyncSender().flush(Checks.LONGEST);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new TrunklineException("interrupted while waiting for sendAsync", e);
        }
    }
}
