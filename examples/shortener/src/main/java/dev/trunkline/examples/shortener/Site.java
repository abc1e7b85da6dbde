package dev.trunkline.examples.shortener;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.trunkline.MessageQueue;
import dev.trunkline.Sent;
import dev.trunkline.TrunklineException;
import dev.trunkline.examples.shortener.Queues.Click;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** POST a URL to / to make a link, and GET the link to follow it. Neither waits for a worker or the safety service. */
final class Site implements HttpHandler {
    private static final Logger LOG = LoggerFactory.getLogger(Site.class);
    private static final int MAX_URL_BYTES = 2_000;

    private final Links links;
    private final MessageQueue<Click> clicks;
    private final boolean durable;

    /** With {@code durable}, a redirect waits until its click is committed. Without, a crash can lose the last clicks. */
    Site(Links links, MessageQueue<Click> clicks, boolean durable) {
        this.links = links;
        this.clicks = clicks;
        this.durable = durable;
    }

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        String request =
                exchange.getRequestMethod() + " " + exchange.getRequestURI().getRawPath();
        try {
            if (request.equals("POST /")) {
                create(exchange);
            } else if (request.startsWith("GET /")) {
                redirect(exchange, request.substring("GET /".length()));
            } else {
                Http.answer(exchange, 405, "POST a URL to /, or GET a link.");
            }
        } catch (SQLException | TrunklineException | CompletionException e) {
            LOG.error("A request failed: {}", e.toString());
            Http.answer(exchange, 503, "The database is out of reach. Try again later.");
        }
    }

    private void redirect(HttpExchange exchange, String code) throws IOException {
        String url = links.urlOf(code).orElse(null);
        if (url == null) {
            Http.answer(exchange, 404, "There is no such link, or it has been disabled.");
            return;
        }
        CompletableFuture<Sent> stored = clicks.sendAsync(new Click(code));
        if (durable) {
            stored.orTimeout(5, SECONDS).join();
        } else {
            var unused = stored.exceptionally(failure -> {
                LOG.error("A click on {} may be lost: {}", code, failure.toString());
                return null;
            });
        }
        try (exchange) {
            exchange.getResponseHeaders().set("Location", url);
            exchange.sendResponseHeaders(302, -1);
        }
    }

    private void create(HttpExchange exchange) throws IOException, SQLException {
        byte[] body = exchange.getRequestBody().readNBytes(MAX_URL_BYTES + 1);
        String url = body.length > MAX_URL_BYTES ? null : webAddress(new String(body, UTF_8).strip());
        if (url == null) {
            Http.answer(exchange, 400, "Send one http or https URL of up to " + MAX_URL_BYTES + " bytes.");
        } else {
            int port = exchange.getLocalAddress().getPort();
            Http.answer(exchange, 201, "http://127.0.0.1:" + port + "/" + links.create(url));
        }
    }

    /** In a form that is safe in a header, or null. */
    private static @Nullable String webAddress(String text) {
        try {
            var url = new URI(text);
            return url.getHost() != null && text.matches("(?i)https?:.*") ? url.toASCIIString() : null;
        } catch (URISyntaxException e) {
            return null;
        }
    }
}
