package dev.trunkline.dashboard.internal.web;

import dev.trunkline.dashboard.internal.view.Frame;
import dev.trunkline.dashboard.internal.view.Notice;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.util.HashMap;
import java.util.Map;

/** Renders the templates, which escape every value that they print. */
final class Html {
    private final TemplateEngine templates = TemplateEngine.createPrecompiled(
            null, ContentType.Html, Html.class.getClassLoader(), "dev.trunkline.dashboard.internal.templates");
    private final boolean readOnly;

    Html(boolean readOnly) {
        this.readOnly = readOnly;
    }

    void page(Context ctx, String template, Map<String, Object> values) {
        Map<String, Object> all = new HashMap<>(values);
        all.put("frame", new Frame(readOnly, Notice.banner(ctx.queryParam("done"), ctx.queryParam("count"))));
        var page = new StringOutput();
        templates.render(template + ".jte", all, page);
        ctx.contentType("text/html; charset=utf-8").result(page.toString());
    }

    /** A page that could not be read for now loads itself again. A change is never repeated. */
    void problem(Context ctx, HttpStatus status, String title, String detail) {
        boolean retries = status == HttpStatus.SERVICE_UNAVAILABLE
                && ctx.req().getMethod().equals("GET");
        page(ctx.status(status), "problem", Map.of("title", title, "detail", detail, "retries", retries));
    }
}
