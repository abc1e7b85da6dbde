package dev.trunkline.internal;

import dev.trunkline.OutcomeUnknownException;
import dev.trunkline.Sent;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Stores messages for any queues in one commit, and completes their futures. A bad one fails alone. */
final class Shipment {
    private record Destination(String queue, Envelope.Timing timing) {}

    private final Database database;
    private final Consumer<RuntimeException> onLoss;

    Shipment(Database database, Consumer<RuntimeException> onLoss) {
        this.database = database;
        this.onLoss = onLoss;
    }

    /** Throws on a fault that should pass. The messages whose futures are still open were then certainly not stored. */
    void store(List<Pending> messages) {
        List<List<Pending>> groups = groups(messages);
        List<Sent> sent;
        try {
            sent = database.callBriefly(connection -> commit(connection, groups));
        } catch (OutcomeUnknownException e) {
            fail(messages, e);
            return;
        } catch (Refused e) {
            boolean allAlike = groups.size() == 1 && !(e.reason instanceof IllegalArgumentException);
            if (messages.size() == 1 || allAlike) {
                fail(messages, e.reason);
            } else if (groups.size() > 1) {
                groups.forEach(this::store);
            } else {
                store(messages.subList(0, messages.size() / 2));
                store(messages.subList(messages.size() / 2, messages.size()));
            }
            return;
        }
        int first = 0;
        for (List<Pending> group : groups) {
            List<Sent> results = sent.subList(first, first + group.size());
            database.observers().sent(group.get(0).queue(), results);
            Iterator<Sent> next = results.iterator();
            group.forEach(message -> message.stored().complete(next.next()));
            first += group.size();
        }
    }

    void fail(List<Pending> messages, RuntimeException reason) {
        onLoss.accept(reason);
        messages.forEach(message -> message.stored().completeExceptionally(reason));
    }

    /** The commit has a round trip of its own, so that a connection that breaks before it leaves no doubt. */
    private static List<Sent> commit(Connection connection, List<List<Pending>> groups) throws SQLException {
        List<Sent> sent = new ArrayList<>();
        try {
            for (List<Pending> group : groups) {
                Sql send = Outgoing.of(group).sql();
                sent.addAll((sent.isEmpty() ? Sql.BEGIN.then(send) : send)
                        .list(connection, Outgoing::read)
                        .get(0));
            }
        } catch (SQLException e) {
            if (SqlErrors.shouldPass(e)) {
                throw e;
            }
            throw new Refused(SqlErrors.translate(e));
        }
        try {
            new Sql("commit").execute(connection);
        } catch (SQLException e) {
            throw new OutcomeUnknownException("the commit of a send failed, and it may or may not be stored", e);
        }
        return sent;
    }

    /** As few as keep the order of keyed messages, which may only join their queue's newest group. */
    private static List<List<Pending>> groups(List<Pending> messages) {
        List<List<Pending>> groups = new ArrayList<>();
        Map<Destination, List<Pending>> open = new HashMap<>();
        Map<String, Destination> newest = new HashMap<>();
        for (Pending message : messages) {
            var destination =
                    new Destination(message.queue(), message.envelope().timing());
            List<Pending> group = open.get(destination);
            boolean ordered =
                    message.envelope().key() != null || message.envelope().uniqueKey() != null;
            if (group == null || (ordered && !destination.equals(newest.get(message.queue())))) {
                group = new ArrayList<>();
                groups.add(group);
                open.put(destination, group);
                newest.put(message.queue(), destination);
            }
            group.add(message);
        }
        return groups;
    }

    /** The database will not take one of the messages, now or later. */
    private static final class Refused extends RuntimeException {
        private static final long serialVersionUID = 1;
        private final RuntimeException reason;

        Refused(RuntimeException reason) {
            super(reason);
            this.reason = reason;
        }
    }
}
