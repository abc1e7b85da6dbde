package dev.trunkline.internal.worker;

import dev.trunkline.internal.Borrowed;
import dev.trunkline.internal.Database;
import dev.trunkline.internal.Loop;
import dev.trunkline.internal.Sql;
import java.time.Duration;
import java.util.function.Consumer;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;

/** Passes notifications on, from a reserved connection that it checks now and then and replaces when it is dead. */
public final class Listener implements AutoCloseable {
    private static final Duration CHECK_INTERVAL = Duration.ofSeconds(15);
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final int CLOSE_CHECK_MILLIS = 100;

    private final Reserved connection;
    private final Watcher watcher;
    private final Consumer<String> onCancel;
    private final Loop loop = new Loop("listener", "listen for wake-ups (workers poll meanwhile)", this::step);
    private boolean listening;
    private long checkedAt;

    public Listener(Database database, Borrowed connection, Watcher watcher, Consumer<String> onCancel) {
        this.connection = new Reserved(database, connection);
        this.watcher = watcher;
        this.onCancel = onCancel;
        loop.start();
    }

    private void step() {
        boolean wasListening = listening;
        listening = false;
        if (!wasListening || System.nanoTime() - checkedAt > CHECK_INTERVAL.toNanos()) {
            // Listening again changes nothing, and shows whether a silent socket is still alive.
            execute(new Sql("listen trunkline").then(new Sql("listen trunkline_cancel")));
            checkedAt = System.nanoTime();
        }
        if (!wasListening) {
            watcher.lookSoon();
        }
        for (PGNotification notification : connection.call(
                PATIENCE, open -> open.unwrap(PGConnection.class).getNotifications(CLOSE_CHECK_MILLIS))) {
            if (notification.getName().equals("trunkline_cancel")) {
                onCancel.accept(notification.getParameter());
            } else {
                watcher.notified(notification.getParameter());
            }
        }
        listening = true;
    }

    private void execute(Sql sql) {
        connection.call(PATIENCE, open -> sql.list(open, row -> true));
    }

    @Override
    public void close() {
        loop.close();
        connection.closeAfter(open -> {
            new Sql("unlisten *").execute(open);
            return open.unwrap(PGConnection.class).getNotifications();
        });
    }
}
