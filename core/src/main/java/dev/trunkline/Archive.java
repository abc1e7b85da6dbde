package dev.trunkline;

import dev.trunkline.internal.Database;
import dev.trunkline.internal.Sql;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** The archived messages of one queue. See {@link QueueSettings#archiveFor} and {@link Delivery#archiveOnAck()}. */
public final class Archive<T> {
    private static final String SOURCE = """
            select queue, id, attempt, body, headers, key, enqueued_at, finished_at as ended_at, '' as error,
                   (extract(epoch from waited) * 1e6)::bigint as waited, (extract(epoch from ran) * 1e6)::bigint as ran
              from trunkline.archived""";

    private final Database database;
    private final String queue;
    private final Function<String, T> reader;

    Archive(Database database, String queue, Function<String, T> reader) {
        this.database = database;
        this.queue = queue;
        this.reader = reader;
    }

    /** A page of those that the filter chooses. */
    public List<ArchivedMessage<T>> list(Consumer<MessageFilter> filter) {
        return database.list(MessageFilter.query(SOURCE, queue, filter), row -> new ArchivedMessage<>(row, reader));
    }

    /**
     * Sends copies of these as new messages, with their headers, key and priority, and returns how many. The archive keeps
     * them. An empty list means none.
     */
    public long replay(Collection<Long> ids) {
        return database.value(new Sql("select trunkline.replay(?, ?)", queue, Sql.longs(ids)), Long.class);
    }

    /** As {@link #replay(Collection)}, for those that finished from {@code since} until before {@code until}, in that order. */
    public long replay(Instant since, Instant until) {
        return database.value(
                new Sql("select trunkline.replay_range(?, ?::timestamptz, ?::timestamptz)", queue, since, until),
                Long.class);
    }
}
