package dev.trunkline.dashboard.internal.web;

import static java.util.Objects.requireNonNullElse;

import dev.trunkline.dashboard.internal.data.DeadGroups;
import dev.trunkline.dashboard.internal.data.Finding;
import dev.trunkline.dashboard.internal.data.History;
import dev.trunkline.dashboard.internal.data.Listing;
import dev.trunkline.dashboard.internal.data.Message;
import dev.trunkline.dashboard.internal.data.Queue;
import dev.trunkline.dashboard.internal.data.Range;
import dev.trunkline.dashboard.internal.data.Schedule;
import dev.trunkline.dashboard.internal.data.Search;
import dev.trunkline.dashboard.internal.data.Setting;
import dev.trunkline.dashboard.internal.data.State;
import dev.trunkline.dashboard.internal.data.Store;
import dev.trunkline.dashboard.internal.data.Subscription;
import dev.trunkline.dashboard.internal.data.Worker;
import dev.trunkline.dashboard.internal.view.Link;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.util.List;
import java.util.Map;

/** The GET routes. A queue is named in the query, since a name such as {@code ..} cannot stand in a path. */
final class Pages {
    private final Store store;
    private final Html html;

    Pages(Store store, Html html) {
        this.store = store;
        this.html = html;
    }

    void addTo(RoutesConfig routes) {
        routes.get("/", this::overview);
        routes.get("/queue", this::charts);
        routes.get("/messages", this::messages);
        routes.get("/message", this::message);
        routes.get("/body", this::body);
        routes.get("/dead", this::deadLetters);
        routes.get("/settings", this::settings);
        routes.get("/workers", ctx -> html.page(ctx, "workers", Map.of("all", Worker.all(store), "now", store.now())));
        routes.get(
                "/schedules",
                ctx -> html.page(ctx, "schedules", Map.of("schedules", Schedule.all(store), "now", store.now())));
        routes.get("/topics", ctx -> html.page(ctx, "topics", Map.of("subscriptions", Subscription.all(store))));
    }

    private void overview(Context ctx) {
        html.page(
                ctx,
                "overview",
                Map.of("queues", Queue.all(store), "recent", History.recent(store), "findings", Finding.all(store)));
    }

    private void charts(Context ctx) {
        Queue queue = queue(ctx);
        String named = Fields.query(ctx).optional("range");
        History recent = History.of(store, queue.name(), Range.MINUTES);
        Range range = named != null ? Range.named(named) : recent.isYoung() ? Range.MINUTES : Range.HOUR;
        History history = range == Range.MINUTES ? recent : History.of(store, queue.name(), range);
        html.page(ctx, "charts", Map.of("queue", queue, "recent", recent, "history", history, "now", store.now()));
    }

    private void messages(Context ctx) {
        var fields = Fields.query(ctx);
        String text = fields.optional("for");
        String by = requireNonNullElse(fields.optional("by"), "body");
        if (text != null && by.equals("id")) {
            ctx.redirect(Link.message(fields.text("queue"), fields.id("for")), HttpStatus.SEE_OTHER);
            return;
        }
        Queue queue = queue(ctx);
        var search = new Search(
                queue.name(),
                State.named(requireNonNullElse(fields.optional("state"), "ready")),
                by.equals("key") ? text : null,
                by.equals("key") ? null : text,
                fields.optional("error"),
                fields.optional("after"),
                fields.optional("longer") != null);
        html.page(
                ctx,
                "messages",
                Map.of("queue", queue, "search", search, "listing", Listing.page(store, search), "now", store.now()));
    }

    private void message(Context ctx) {
        var fields = Fields.query(ctx);
        String queue = fields.text("queue");
        long id = fields.id("id");
        Message.find(store, queue, id)
                .ifPresentOrElse(
                        message -> html.page(
                                ctx, "message", Map.of("queue", queue, "message", message, "now", store.now())),
                        () -> gone(ctx, queue, id));
    }

    private void body(Context ctx) {
        var fields = Fields.query(ctx);
        String queue = fields.text("queue");
        long id = fields.id("id");
        Message.wholeBody(store, queue, id)
                .ifPresentOrElse(
                        body -> ctx.contentType("application/json; charset=utf-8")
                                .header("Content-Disposition", "attachment; filename=\"message-" + id + ".json\"")
                                .result(body),
                        () -> gone(ctx, queue, id));
    }

    private void gone(Context ctx, String queue, long id) {
        html.page(ctx.status(HttpStatus.NOT_FOUND), "gone", Map.of("queue", queue, "id", id));
    }

    private void deadLetters(Context ctx) {
        if (Fields.query(ctx).optional("queue") == null) {
            html.page(ctx, "allDead", Map.of("all", DeadGroups.of(store, Queue.all(store)), "now", store.now()));
        } else {
            Queue queue = queue(ctx);
            html.page(
                    ctx,
                    "dead",
                    Map.of("queue", queue, "all", DeadGroups.of(store, List.of(queue)), "now", store.now()));
        }
    }

    private void settings(Context ctx) {
        Queue queue = queue(ctx);
        html.page(ctx, "settings", Map.of("queue", queue, "settings", Setting.all(store, queue.name())));
    }

    private Queue queue(Context ctx) {
        return Queue.named(store, Fields.query(ctx).text("queue"));
    }
}
