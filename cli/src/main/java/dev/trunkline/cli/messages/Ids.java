package dev.trunkline.cli.messages;

import dev.trunkline.cli.shell.Failure;
import dev.trunkline.cli.text.Words;
import dev.trunkline.internal.db.Sql;
import dev.trunkline.internal.store.QueueStore;
import java.util.List;
import java.util.Set;

/** Checks the ids that a user typed. */
final class Ids {
    private Ids() {}

    /** Fails unless the view has all of them for the queue. */
    static void requireIn(QueueStore store, String view, String storedQueue, Set<Long> ids, String noun) {
        long[] given = Sql.longs(ids);
        List<String> missing = store.database()
                .list(
                        new Sql(
                                "select unnest(?::bigint[]) except select id from trunkline." + view
                                        + " where queue = ? and id = any (?) order by 1",
                                given,
                                storedQueue,
                                given),
                        row -> row.getString(1));
        if (!missing.isEmpty()) {
            throw new Failure("queue " + storedQueue + " has no " + noun + " with id "
                    + Words.shortened(String.join(", ", missing), 200) + ". Nothing was changed.");
        }
    }
}
