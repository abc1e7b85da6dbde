package dev.trunkline.examples.shortener;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.trunkline.MessageQueue;
import dev.trunkline.examples.shortener.Queues.Check;
import java.security.SecureRandom;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Optional;
import javax.sql.DataSource;

/** The table of links, and the cache in front of it. */
final class Links {
    private final SecureRandom random = new SecureRandom();
    private final DataSource database;
    private final MessageQueue<Check> checks;
    private final LoadingCache<String, Optional<String>> cache = Caffeine.newBuilder()
            .maximumSize(100_000)
            .expireAfterWrite(Duration.ofMinutes(1)) // How long another process may go on serving a disabled link.
            .build(this::load);

    Links(DataSource database, MessageQueue<Check> checks) {
        this.database = database;
        this.checks = checks;
    }

    /** The link and its check commit together: there is never one without the other. */
    String create(String url) throws SQLException {
        String code = HexFormat.of().toHexDigits(random.nextLong(), 12);
        try (Connection tx = database.getConnection();
                var insert = tx.prepareStatement("insert into links (code, url) values (?, ?)")) {
            tx.setAutoCommit(false);
            insert.setString(1, code);
            insert.setString(2, url);
            insert.execute();
            checks.send(tx, new Check(code, url));
            tx.commit();
        }
        return code;
    }

    /** Empty if the link is unknown or disabled. */
    Optional<String> urlOf(String code) {
        return cache.get(code);
    }

    /** Safe to repeat, since a check can run twice. */
    void judge(String code, boolean safe) throws SQLException {
        try (Connection connection = database.getConnection();
                var update = connection.prepareStatement("update links set status = ? where code = ?")) {
            update.setString(1, safe ? "safe" : "disabled");
            update.setString(2, code);
            update.execute();
        }
        if (!safe) {
            // Only after the commit, or a redirect could load the link again.
            cache.invalidate(code);
        }
    }

    private Optional<String> load(String code) throws SQLException {
        try (Connection connection = database.getConnection();
                var select =
                        connection.prepareStatement("select url from links where code = ? and status <> 'disabled'")) {
            select.setString(1, code);
            ResultSet row = select.executeQuery();
            return row.next() ? Optional.of(row.getString(1)) : Optional.empty();
        }
    }
}
