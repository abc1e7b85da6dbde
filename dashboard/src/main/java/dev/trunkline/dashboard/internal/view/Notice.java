package dev.trunkline.dashboard.internal.view;

import dev.trunkline.dashboard.internal.data.Changes.Fate;
import dev.trunkline.dashboard.internal.data.Changes.Outcome;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The outcome of a change. It travels in the address by name, so that no link can put words on a page. */
public enum Notice {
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

    /** The tone is a warning if the change did less than was asked. */
    public record Banner(String tone, String text) {}

    private static final Set<Notice> FALLING_SHORT =
            EnumSet.of(TOO_LATE, REDRIVEN_SOME, REDRIVEN_SO_FAR, DISCARDED_SO_FAR);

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

    public static @Nullable Banner banner(@Nullable String word, @Nullable String count) {
        long messages = count != null && count.matches("\\d{1,18}") ? Long.parseLong(count) : 0;
        return Stream.of(values())
                .filter(notice -> notice.word().equals(word))
                .map(notice -> new Banner(
                        FALLING_SHORT.contains(notice) || (messages == 0 && notice.text.contains("%s"))
                                ? "warning"
                                : "good",
                        notice.text.replace("%s", Format.plural(messages, "message"))))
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
