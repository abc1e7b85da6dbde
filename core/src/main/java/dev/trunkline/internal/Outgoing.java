package dev.trunkline.internal;

import dev.trunkline.OutcomeUnknownException;
import dev.trunkline.Sent;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Messages for one queue that share their timing and priority, and so one call. */
public final class Outgoing {
    private final String queue;
    private final Envelope.Timing shared;
    private final List<String> bodies = new ArrayList<>();
    private final List<Envelope> envelopes = new ArrayList<>();

    public Outgoing(String queue, Envelope.Timing shared) {
        this.queue = queue;
        this.shared = shared;
    }

    static Outgoing of(List<Pending> alike) {
        var outgoing =
                new Outgoing(alike.get(0).queue(), alike.get(0).envelope().timing());
        alike.forEach(message -> outgoing.add(message.body(), message.envelope()));
        return outgoing;
    }

    public void add(String body, Envelope envelope) {
        bodies.add(body);
        envelopes.add(envelope);
    }

    public List<Sent> sendIn(Connection tx) {
        try {
            return sql().list(tx, Outgoing::read);
        } catch (SQLException e) {
            throw SqlErrors.translate(e);
        }
    }

    public List<Sent> commit(Database database) {
        return database.call(connection -> {
            try {
                return sql().list(connection, Outgoing::read);
            } catch (SQLException e) {
                if (SqlErrors.connectionLost(e)) {
                    throw new OutcomeUnknownException(
                            "the connection broke during a send to queue " + queue + ", which may or may not be stored",
                            e);
                }
                throw e;
            }
        });
    }

    Sql sql() {
        if (bodies.size() == 1 && envelopes.get(0).equals(Envelope.PLAIN)) {
            return new Sql("select trunkline.send(?, ?::jsonb), false", queue, bodies.get(0));
        }
        if (bodies.size() == 1) {
            return new Sql(
                    "select trunkline.send(?, ?::jsonb, ?::jsonb, ?::interval, ?::timestamptz, ?), false",
                    queue,
                    bodies.get(0),
                    envelopes.get(0).headers(),
                    shared.delay(),
                    shared.runAt(),
                    shared.priority());
        }
        return new Sql(
                "select * from trunkline.send_batch(?, ?::jsonb[], ?::jsonb[], ?::interval, ?::timestamptz, ?)",
                queue,
                bodies.toArray(String[]::new),
                column(Envelope::headers),
                shared.delay(),
                shared.runAt(),
                shared.priority());
    }

    /** One value of each envelope, or null if none has it. */
    private @Nullable String @Nullable [] column(Function<Envelope, @Nullable String> field) {
        return envelopes.stream().map(field).allMatch(Objects::isNull)
                ? null
                : envelopes.stream().map(field).toArray(String[]::new);
    }

    static Sent read(ResultSet row) throws SQLException {
        return new Sent(row.getLong(1), row.getBoolean(2));
    }
}
