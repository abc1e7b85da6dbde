package dev.trunkline.spring;

import dev.trunkline.internal.send.LocalWorkers;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Wakes this process's workers once the transaction that sent to their queue has committed. Spring keeps callbacks in
 * a set, so as a record it is registered once for each queue. If the innermost transaction is not the send's, the
 * wake-up is in vain, and the notification follows as ever.
 */
record WakeAfterCommit(LocalWorkers workers, String queue) implements TransactionSynchronization {
    static void forSendsTo(LocalWorkers workers) {
        workers.onSendInTransaction(queue -> {
            if (TransactionSynchronizationManager.isSynchronizationActive()) {
                TransactionSynchronizationManager.registerSynchronization(new WakeAfterCommit(workers, queue));
            }
        });
    }

    @Override
    public void afterCommit() {
        workers.wake(queue);
    }
}
