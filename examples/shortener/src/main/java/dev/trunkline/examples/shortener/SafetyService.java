package dev.trunkline.examples.shortener;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** Stands in for someone else's service. It is slow, fails every third call, and calls a URL with "malware" bad. */
final class SafetyService implements HttpHandler {
    final AtomicInteger calls = new AtomicInteger();
    volatile boolean down;

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        String url = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
        int call = calls.incrementAndGet();
        if (down) {
            exchange.close();
            return;
        }
        LockSupport.parkNanos(MILLISECONDS.toNanos(200));
        if (call % 3 == 0) {
            Http.answer(exchange, 503, "try again");
        } else {
            Http.answer(exchange, 200, url.contains("malware") ? "bad" : "safe");
        }
    }
}
