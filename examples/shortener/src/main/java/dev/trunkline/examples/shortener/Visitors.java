package dev.trunkline.examples.shortener;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.HashMap;
import java.util.Map;

/** Uses the site over HTTP, and keeps its own count of the redirects that it got. It follows none of them. */
final class Visitors {
    final Map<String, Long> redirectsByUrl = new HashMap<>();
    private final HttpClient http = HttpClient.newHttpClient();
    private final URI site;

    Visitors(URI site) {
        this.site = site;
    }

    HttpResponse<String> post(String url) throws IOException, InterruptedException {
        return http.send(
                HttpRequest.newBuilder(site).POST(BodyPublishers.ofString(url)).build(), BodyHandlers.ofString());
    }

    URI shorten(String url) throws IOException, InterruptedException {
        return URI.create(post(url).body().strip());
    }

    /** Returns the status of the answer. */
    int click(URI link) throws IOException, InterruptedException {
        HttpResponse<Void> answer = http.send(HttpRequest.newBuilder(link).build(), BodyHandlers.discarding());
        answer.headers().firstValue("Location").ifPresent(url -> redirectsByUrl.merge(url, 1L, Long::sum));
        return answer.statusCode();
    }
}
