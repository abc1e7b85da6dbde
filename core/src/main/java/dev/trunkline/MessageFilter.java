package dev.trunkline;

import static java.util.Objects.requireNonNull;

import dev.trunkline.internal.check.Checks;
import dev.trunkline.internal.check.Text;
import dev.trunkline.internal.store.StoredMessageFilter;
import java.time.Instant;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Chooses dead letters or archived messages. They come in order of id, a page at a time. */
public final class MessageFilter {
    private long afterId;
    private int limit = 100;
    private @Nullable String key;
    private String errorText = "";
    private Instant since = Instant.MIN;
    private Instant until = Instant.MAX;

    private MessageFilter() {}

    /** Only ids above this one. Pass the last id of a page to get the next. */
    public MessageFilter afterId(long id) {
        afterId = id;
        return this;
    }

    /** The size of the page. 100 by default. */
    public MessageFilter limit(int limit) {
        this.limit = Checks.positive("limit", limit);
        return this;
    }

    /** Only messages with this key. */
    public MessageFilter key(String key) {
        this.key = Text.requireKey("the key", key);
        return this;
    }

    /** Only messages whose last error holds this text, in any case. Archived messages have none. */
    public MessageFilter errorContains(String text) {
        errorText = Text.requireStorable("the text", text);
        return this;
    }

    /** Only messages that died or finished at this time or later. */
    public MessageFilter since(Instant since) {
        this.since = requireNonNull(since, "since");
        return this;
    }

    /** Only messages that died or finished before this time. */
    public MessageFilter until(Instant until) {
        this.until = requireNonNull(until, "until");
        return this;
    }

    static StoredMessageFilter of(Consumer<MessageFilter> configure) {
        var filter = new MessageFilter();
        configure.accept(filter);
        return new StoredMessageFilter(
                filter.afterId, filter.limit, filter.key, filter.errorText, filter.since, filter.until);
    }
}
