package dev.trunkline.cli.send;

import dev.trunkline.TrunklineException;
import dev.trunkline.cli.input.BadLine;
import dev.trunkline.cli.input.Records;
import dev.trunkline.cli.input.Records.Body;
import dev.trunkline.cli.shell.Failure;
import dev.trunkline.internal.check.Json;
import dev.trunkline.internal.db.Sql;
import dev.trunkline.internal.db.SqlErrors;
import dev.trunkline.internal.runtime.Threads;
import dev.trunkline.internal.store.Envelope;
import dev.trunkline.internal.store.MessageBatch;
import dev.trunkline.internal.store.QueueStore;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Sends records in one transaction. The database stores one batch while the next is read. */
final class Upload {
    static final String NOTHING_SENT = "\nNothing was sent.";

    private static final int BATCH_MESSAGES = 4096;
    private static final int BATCH_CHARACTERS = 1 << 20;

    private final QueueStore store;
    private final String queue;
    private final Envelope envelope;

    Upload(QueueStore store, String queue, Envelope envelope) {
        this.store = store;
        this.queue = queue;
        this.envelope = envelope;
    }

    /** Returns how many were sent. Throws {@link BadLine} for the one that cannot be. */
    long send(Records records) {
        return store.database().call(connection -> {
            Sql.BEGIN.execute(connection);
            long sent = stream(records, connection);
            commit(connection);
            return sent;
        });
    }

    private long stream(Records records, Connection tx) {
        long sent = 0;
        CompletableFuture<Void> storing = CompletableFuture.completedFuture(null);
        try {
            while (true) {
                List<Body> batch = read(records);
                if (batch.isEmpty()) {
                    return sent;
                }
                sent += batch.size();
                await(storing);
                storing = CompletableFuture.runAsync(() -> store(batch, tx), task -> Threads.start("upload", task));
                // A small heap has no room for two large bodies at once.
                if (batch.get(batch.size() - 1).json().length() > BATCH_CHARACTERS) {
                    await(storing);
                }
            }
        } finally {
            // Its error takes the place of the reader's, being on an earlier line.
            await(storing);
        }
    }

    private List<Body> read(Records records) {
        List<Body> batch = new ArrayList<>();
        int besideBody = Objects.toString(envelope.headers(), "").length()
                + Objects.toString(envelope.key(), "").length();
        try {
            for (long length = 0; batch.size() < BATCH_MESSAGES && length < BATCH_CHARACTERS; ) {
                Body body = records.next();
                if (body == null) {
                    break;
                }
                batch.add(checked(body));
                length += body.json().length() + besideBody;
            }
        } catch (IOException e) {
            throw new Failure("the input could not be read: " + e.getMessage() + NOTHING_SENT);
        }
        return batch;
    }

    private static Body checked(Body body) {
        try {
            Json.check("the body", body.json(), Json.MAX_BODY_BYTES);
            return body;
        } catch (IllegalArgumentException refusal) {
            throw new BadLine(body.line(), refusal.getMessage());
        }
    }

    private static void await(CompletableFuture<Void> storing) {
        try {
            storing.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private void store(List<Body> batch, Connection tx) {
        try {
            store.send(tx, outgoing(batch));
        } catch (IllegalArgumentException refusal) {
            blame(batch, tx);
            throw refusal;
        } catch (TrunklineException e) {
            throw new Failure(e.getMessage() + NOTHING_SENT);
        }
    }

    /** The database does not say which body it refused, so halves are tried, in transactions that never commit. */
    private void blame(List<Body> suspects, Connection tx) {
        try {
            new Sql("rollback").then(Sql.BEGIN).execute(tx);
            store.send(tx, outgoing(suspects));
        } catch (SQLException e) {
            throw SqlErrors.translate(e);
        } catch (IllegalArgumentException refusal) {
            if (suspects.size() == 1) {
                throw new BadLine(suspects.get(0).line(), refusal.getMessage());
            }
            blame(suspects.subList(0, suspects.size() / 2), tx);
            blame(suspects.subList(suspects.size() / 2, suspects.size()), tx);
        }
    }

    private static void commit(Connection tx) throws SQLException {
        try {
            new Sql("commit").execute(tx);
        } catch (SQLException e) {
            if (SqlErrors.connectionLost(e)) {
                throw new Failure("the connection broke during the commit: either all of the messages are stored, or"
                        + " none. See `trunkline stats` before you send them again.");
            }
            throw e;
        }
    }

    private MessageBatch outgoing(List<Body> batch) {
        var outgoing = new MessageBatch(queue, envelope.timing());
        batch.forEach(body -> outgoing.add(body.json(), envelope));
        return outgoing;
    }
}
