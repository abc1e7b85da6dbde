package dev.trunkline.dashboard.internal.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trunkline.dashboard.internal.data.Overview;
import dev.trunkline.dashboard.internal.data.Range;
import dev.trunkline.dashboard.internal.data.Search;
import dev.trunkline.dashboard.internal.data.State;
import java.net.URLEncoder;
import org.jspecify.annotations.Nullable;

/** The addresses of a queue's pages. */
public final class Link {
    private Link() {}

    public static String queue(String queue) {
        return to("/queue", queue);
    }

    public static String charts(String queue, Range range) {
        return queue(queue) + and("range", range.word);
    }

    public static String messages(String queue, State state) {
        return to("/messages", queue) + and("state", state.word());
    }

    /** Where a count of that state leads. */
    public static String count(String queue, State state) {
        return state == State.DEAD ? dead(queue) : messages(queue, state);
    }

    public static String search(Search search) {
        State state = search.state();
        return (state == null ? to("/messages", search.queue()) : messages(search.queue(), state))
                + (search.key() != null ? "&by=key" + and("for", search.key()) : and("for", search.text()))
                + and("error", search.error())
                + and("after", search.after())
                + (search.longer() ? "&longer=yes" : "");
    }

    public static String key(String queue, String key) {
        return search(new Search(queue, null, key, null, null, null, false));
    }

    public static String overview(Overview.Choice choice) {
        return "/?page=" + choice.page() + and("sort", choice.order().word()) + and("filter", choice.filter());
    }

    /** Where to look into a finding. */
    public static String finding(String queue, String kind) {
        return switch (kind) {
            case "dead_letters" -> dead(queue);
            case "schedule" -> "/schedules";
            default -> queue(queue);
        };
    }

    public static String message(String queue, long id) {
        return to("/message", queue) + "&id=" + id;
    }

    public static String body(String queue, long id) {
        return to("/body", queue) + "&id=" + id;
    }

    public static String dead(String queue) {
        return to("/dead", queue);
    }

    public static String settings(String queue) {
        return to("/settings", queue);
    }

    private static String to(String path, String queue) {
        return path + "?queue=" + URLEncoder.encode(queue, UTF_8);
    }

    private static String and(String name, @Nullable String value) {
        return value == null ? "" : "&" + name + "=" + URLEncoder.encode(value, UTF_8);
    }
}
