package dev.trunkline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trunkline.support.DatabaseTest;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.SocketFactory;
import org.junit.jupiter.api.Test;

/** Fails if a new driver no longer has the fields that {@code PromptNotifications} needs. */
public class NotificationTest extends DatabaseTest {
    private static final List<Integer> LISTENERS_TIMEOUTS = new CopyOnWriteArrayList<>();

    public static final class Sockets extends SocketFactory {
        @Override
        public Socket createSocket() {
            return new Socket() {
                @Override
                public synchronized void setSoTimeout(int millis) throws SocketException {
                    if (Thread.currentThread().getName().equals("trunkline-listener")) {
                        LISTENERS_TIMEOUTS.add(millis);
                    }
                    super.setSoTimeout(millis);
                }
            };
        }

        @Override
        public Socket createSocket(String host, int port) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Socket createSocket(String host, int port, InetAddress localHost, int localPort) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Socket createSocket(InetAddress host, int port) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) {
            throw new UnsupportedOperationException();
        }
    }

    @Test
    void theListenerDoesNotWaitAMillisecondForASecondNotification() {
        var pool = db.pool(config -> config.addDataSourceProperty("socketFactory", Sockets.class.getName()));
        db.closeAtEnd(Trunkline.open(pool))
                .queue("jobs", Integer.class)
                .worker()
                .start(delivery -> {});

        // The driver lifts the timeout once a message has begun to arrive.
        await().until(() -> {
            db.run("notify trunkline, 'jobs'");
            return LISTENERS_TIMEOUTS.stream().filter(millis -> millis == 0).count() >= 2;
        });
        assertThat(LISTENERS_TIMEOUTS).doesNotContain(1);
    }
}
