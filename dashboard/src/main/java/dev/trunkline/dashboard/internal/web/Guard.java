package dev.trunkline.dashboard.internal.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HttpStatus;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Every request passes here first. */
final class Guard implements Handler {
    static final String HEALTH = "/health";

    private static final String CONTENT_SECURITY_POLICY = "default-src 'none'; script-src 'self'; style-src 'self';"
            + " img-src 'self'; connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'";
    // Another site can point a name of its own at this machine, but none of these.
    private static final Pattern ALWAYS_ALLOWED = Pattern.compile("localhost|\\d+(\\.\\d+){3}|\\[[0-9a-f:.]+]");

    /** Answered in plain text: whoever is refused gets no page. */
    static final class Refusal extends RuntimeException {
        private static final long serialVersionUID = 1;

        final HttpStatus status;

        Refusal(HttpStatus status, String reason) {
            super(reason);
            this.status = status;
        }
    }

    private final Set<String> hostNames;
    private final @Nullable String password;
    private final boolean readOnly;

    Guard(Set<String> hostNames, @Nullable String password, boolean readOnly) {
        this.hostNames = hostNames;
        this.password = password;
        this.readOnly = readOnly;
    }

    @Override
    public void handle(Context ctx) {
        ctx.header("Content-Security-Policy", CONTENT_SECURITY_POLICY)
                .header("X-Content-Type-Options", "nosniff")
                .header("Cross-Origin-Resource-Policy", "same-origin")
                .header("Referrer-Policy", "same-origin")
                .header("Cache-Control", "no-store");
        String host = Objects.toString(ctx.header("Host"), "").toLowerCase(Locale.ROOT);
        String name = host.replaceFirst(":\\d*$", "");
        if (!ALWAYS_ALLOWED.matcher(name).matches() && !hostNames.contains(name)) {
            throw new Refusal(
                    HttpStatus.FORBIDDEN,
                    "The dashboard does not answer to this host name. Add it with --allow-host, or allowHost in Java.");
        }
        if (password != null && !ctx.path().equals(HEALTH) && !hasPassword(ctx, password)) {
            ctx.header("WWW-Authenticate", "Basic realm=\"Trunkline\", charset=\"UTF-8\"");
            throw new Refusal(HttpStatus.UNAUTHORIZED, "Give the dashboard's password, with any user name.");
        }
        if (Set.of("GET", "HEAD").contains(ctx.req().getMethod())) {
            return;
        }
        if (isFromAnotherOrigin(ctx, host)) {
            throw new Refusal(HttpStatus.FORBIDDEN, "The request came from another site, so nothing was changed.");
        }
        if (readOnly) {
            throw new Refusal(HttpStatus.FORBIDDEN, "This dashboard is read-only, so nothing was changed.");
        }
    }

    private static boolean hasPassword(Context ctx, String password) {
        String[] words = Objects.toString(ctx.header("Authorization"), "").split(" ", 2);
        if (words.length < 2 || !words[0].equalsIgnoreCase("Basic")) {
            return false;
        }
        try {
            String[] userAndPassword = new String(Base64.getDecoder().decode(words[1].strip()), UTF_8).split(":", 2);
            return userAndPassword.length == 2
                    && MessageDigest.isEqual(userAndPassword[1].getBytes(UTF_8), password.getBytes(UTF_8));
        } catch (IllegalArgumentException notBase64) {
            return false;
        }
    }

    /** A browser sends the first header to https and to loopback, and the second with every POST. A script, neither. */
    private static boolean isFromAnotherOrigin(Context ctx, String host) {
        String site = ctx.header("Sec-Fetch-Site");
        if (site != null) {
            return !site.equals("same-origin");
        }
        String origin = ctx.header("Origin");
        return origin != null && !origin.equals("http://" + host) && !origin.equals("https://" + host);
    }
}
