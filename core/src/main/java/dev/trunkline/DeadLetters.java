package dev.trunkline;

import dev.trunkline.internal.Database;
import dev.trunkline.internal.Sql;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** The dead letters of one queue. An empty list of ids means none, never all. */
public final class DeadLetters<T> {
    private final Database database;
    private final String queue;
    private final Function<String, T> reader;

    DeadLetters(Database database, String queue, Function<String, T> reader) {
        this.database = database;
        this.queue = queue;
        this.reader = reader;
    }

    /** A page of those that the filter chooses. */
    public List<DeadLetter<T>> list(Consumer<MessageFilter> filter) {
        return database.list(
                MessageFilter.query("select *, died_at as ended_at from trunkline.dead_letters", queue, filter),
                row -> new DeadLetter<>(row, reader));
    }

    /**
     * Puts these back, with their ids and checkpoints and a full set of attempts, and returns how many. One whose unique
     * key a live message has stays where it is, and a warning is logged.
     */
    public long redrive(Collection<Long> ids) {
        return database.value(new Sql("select trunkline.redrive(?, ?)", queue, Sql.longs(ids)), Long.class);
    }

    /** As {@link #redrive}, for all. */
    public long redriveAll() {
        return database.value(new Sql("select trunkline.redrive_all(?)", queue), Long.class);
    }

    /** Removes these for good, and returns how many. */
    public long discard(Collection<Long> ids) {
        return database.value(new Sql("select trunkline.discard(?, ?)", queue, Sql.longs(ids)), Long.class);
    }

    /** As {@link #discard}, for all. */
    public long discardAll() {
        return database.value(new Sql("select trunkline.discard_all(?)", queue), Long.class);
    }
}
