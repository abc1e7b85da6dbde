package dev.trunkline.dashboard.internal.web;

import static java.util.Objects.requireNonNullElse;

import dev.trunkline.dashboard.internal.data.Changes;
import dev.trunkline.dashboard.internal.data.Changes.Fate;
import dev.trunkline.dashboard.internal.data.Queue;
import dev.trunkline.dashboard.internal.data.Setting;
import dev.trunkline.dashboard.internal.data.State;
import dev.trunkline.dashboard.internal.data.Store;
import dev.trunkline.dashboard.internal.view.Link;
import dev.trunkline.dashboard.internal.view.Notice;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** The POST routes. Each ends in a redirect, so that a reload does not repeat it. */
final class Actions {
    private final Store store;
    private final Html html;
    private final Changes changes;

    Actions(Store store, Html html) {
        this.store = store;
        this.html = html;
        changes = new Changes(store);
    }

    void addTo(RoutesConfig routes) {
        post(routes, "/pause", (queue, form) -> {
            changes.pause(queue);
            return Notice.PAUSED.on(Link.queue(queue));
        });
        post(routes, "/resume", (queue, form) -> {
            changes.resume(queue);
            return Notice.RESUMED.on(Link.queue(queue));
        });
        post(
                routes,
                "/cancel",
                (queue, form) -> (changes.cancel(queue, form.id("id")) ? Notice.CANCELLED : Notice.TOO_LATE)
                        .on(Link.messages(queue, State.named(requireNonNullElse(form.optional("state"), "ready")))));
        post(
                routes,
                "/run-now",
                (queue, form) -> (changes.runNow(queue, form.id("id")) ? Notice.READY : Notice.TOO_LATE)
                        .on(Link.messages(queue, State.DELAYED)));
        post(routes, "/redrive", (queue, form) -> settleDead(queue, form, Fate.REDRIVE));
        post(routes, "/discard", (queue, form) -> settleDead(queue, form, Fate.DISCARD));
        post(routes, "/replay", this::replay);
        routes.post("/settings", this::saveSettings);
    }

    /** The action is given the queue and the form, and returns where to go next. */
    private static void post(RoutesConfig routes, String path, BiFunction<String, Fields, String> action) {
        routes.post(path, ctx -> {
            var form = Fields.form(ctx);
            ctx.redirect(action.apply(form.text("queue"), form), HttpStatus.SEE_OTHER);
        });
    }

    private String settleDead(String queue, Fields form, Fate fate) {
        Changes.Outcome outcome = form.optional("id") != null
                ? changes.settleDead(queue, form.id("id"), fate)
                : changes.settleDeadGroup(queue, form.text("error"), form.time("seen"), fate);
        return Notice.of(fate, outcome).on(Link.dead(queue), outcome.done());
    }

    private String replay(String queue, Fields form) {
        long copies = form.optional("id") != null
                ? changes.replay(queue, form.id("id"))
                : changes.replay(queue, form.time("since"), form.time("until"));
        return Notice.REPLAYED.on(Link.messages(queue, State.ARCHIVED), copies);
    }

    /** Writes only the fields that were edited, so that it does not undo what somebody else has changed meanwhile. */
    private void saveSettings(Context ctx) {
        Queue queue = Queue.named(store, Fields.form(ctx).text("queue"));
        List<Setting> settings = Setting.all(store, queue.name());
        Map<String, String> edited = new HashMap<>();
        for (Setting setting : settings) {
            String typed = ctx.formParam(setting.name());
            if (typed != null && !typed.equals(ctx.formParam("was_" + setting.name()))) {
                edited.put(setting.name(), typed.strip());
            }
        }
        try {
            changes.configure(queue.name(), edited);
            ctx.redirect(Notice.SAVED.on(Link.settings(queue.name())), HttpStatus.SEE_OTHER);
        } catch (IllegalArgumentException refused) {
            html.page(
                    ctx.status(HttpStatus.BAD_REQUEST),
                    "settings",
                    Map.of(
                            "queue",
                            queue,
                            "settings",
                            settings,
                            "edited",
                            edited,
                            "refusal",
                            "" + refused.getMessage()));
        }
    }
}
