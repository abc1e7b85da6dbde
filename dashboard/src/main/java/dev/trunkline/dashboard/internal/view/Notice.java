package dev.trunkline.dashboard.internal.view;

import dev.trunkline.dashboard.internal.data.Changes.Fate;
import dev.trunkline.dashboard.internal.data.Changes.Outcome;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The outcome of a change. It travels in the address by name, so that no link can put words on a page. */
public enum Notice {
    PAUSED("Paused. Sends go on, and what is running may finish."),
    RESUMED("Resumed."),
    SAVED("The settings are saved."),
    CANCELLED("The message is cancelled."),
    READY("The message is ready now."),
    TOO_LATE("Nothing was changed: the message had moved on."),
    REPLAYED("Replayed %s."),
    REDRIVEN("Redrove %s."),
    REDRIVEN_SOME("Redrove %s. Others were gone, or stay dead since live messages have their unique keys."),
    REDRIVEN_SO_FAR("Redrove %s before the time was up. Redrive again for the rest."),
    DISCARDED("Discarded %s."),
    DISCARDED_SO_FAR("Discarded %s before the time was up. Discard again for the rest.");

    private final String text;

    Notice(String text) {
        this.text = text;
    }

    public static Notice of(Fate fate, Outcome outcome) {
        if (fate == Fate.DISCARD) {
            return outcome.finished() ? DISCARDED : DISCARDED_SO_FAR;
        }
        return !outcome.finished() ? REDRIVEN_SO_FAR : outcome.done() < outcome.tried() ? REDRIVEN_SOME : REDRIVEN;
    }

    public static @Nullable String text(@Nullable String word, @Nullable String count) {
        long messages = count != null && count.matches("\\d{1,18}") ? Long.parseLong(count) : 0;
        return Stream.of(values())
                .filter(notice -> notice.word().equals(word))
                .map(notice -> notice.text.replace("%s", Format.plural(messages, "message")))
                .findFirst()
                .orElse(null);
    }

    /** The link, which has a query already, with this notice. */
    public String on(String link) {
        return link + "&done=" + word();
    }

    public String on(String link, long count) {
        return on(link) + "&count=" + count;
    }

    private String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
