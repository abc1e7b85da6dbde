package dev.trunkline.internal.store;

import dev.trunkline.internal.db.Sql;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Which dead letters or archived messages to read. */
public record StoredMessageFilter(
        long afterId, int limit, @Nullable String key, String errorText, Instant since, Instant until) {
    /** The source gives the columns that the conditions name. */
    Sql over(String source, String queue) {
        return new Sql("select * from (" + source + """
                ) stored
                 where queue = ? and id > ? and coalesce(?::text, key) is not distinct from key
                   and strpos(lower(error), lower(?)) > 0 and ended_at >= ?::timestamptz and ended_at < ?::timestamptz
                 order by id limit ?""", queue, afterId, key, errorText, since, until, limit);
    }
}
