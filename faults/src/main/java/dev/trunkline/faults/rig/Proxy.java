package dev.trunkline.faults.rig;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;

/** A network between clients and a port on loopback, which can fail. */
public final class Proxy implements AutoCloseable {
    /** PostgreSQL's ReadyForQuery with no transaction open: whatever was asked is committed. */
    private static final String READY_AND_IDLE = "Z\0\0\0\5I";

    private final ServerSocket door = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
    private final IntSupplier target;
    private final Set<Link> links = ConcurrentHashMap.newKeySet();
    private final AtomicInteger repliesToLose = new AtomicInteger();
    private volatile String doomedRequest = "";
    private volatile boolean stalled;
    private volatile boolean refusing;

    public Proxy(IntSupplier target) throws IOException {
        this.target = target;
        inBackground(this::accept);
    }

    public int port() {
        return door.getLocalPort();
    }

    public void cut() {
        links.forEach(Link::close);
    }

    /** Cuts the connections, and new ones too while it is on. */
    public void refuse(boolean on) {
        refusing = on;
        if (on) {
            cut();
        }
    }

    /** Holds all bytes back while it is on, and then delivers them. */
    public void stall(boolean on) {
        stalled = on;
    }

    /** The connections whose last request contained this text lose all bytes from now on, and stay open. */
    public void silence(String request) {
        links.forEach(link -> link.silent |= link.lastRequest.contains(request));
    }

    /** One side of each connection sees its end, and the other does not. */
    public void halfClose(boolean towardsClient) {
        for (Link link : links) {
            link.silent = true;
            try {
                (towardsClient ? link.client : link.server).shutdownOutput();
            } catch (IOException closedMeanwhile) {
                link.close();
            }
        }
    }

    /** Cuts connections between the commit of a request that contains this text and its reply. */
    public void loseReplies(int count, String request) {
        doomedRequest = request;
        repliesToLose.set(count);
    }

    public boolean hasLostItsReplies() {
        return repliesToLose.get() <= 0;
    }

    @Override
    public void close() throws IOException {
        door.close();
        cut();
    }

    private void accept() {
        while (!door.isClosed()) {
            try {
                inBackground(new Link(door.accept())::open);
            } catch (IOException closed) {
                return;
            }
        }
    }

    private static void inBackground(Runnable work) {
        var thread = new Thread(work, "proxy");
        thread.setDaemon(true);
        thread.start();
    }

    private final class Link {
        final Socket client;
        final Socket server = new Socket();
        volatile boolean silent;
        volatile boolean doomed;
        volatile String lastRequest = "";

        Link(Socket client) {
            this.client = client;
        }

        void open() {
            links.add(this);
            try {
                server.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), target.getAsInt()));
                server.setTcpNoDelay(true);
                client.setTcpNoDelay(true);
                inBackground(() -> carry(server, client));
                carry(client, server);
            } catch (IOException down) {
                close();
            }
        }

        void carry(Socket from, Socket to) {
            var bytes = new byte[32 << 10];
            try {
                InputStream in = from.getInputStream();
                for (int count; !refusing && (count = in.read(bytes)) > 0; ) {
                    while (stalled) {
                        Thread.sleep(10);
                    }
                    String text = new String(bytes, 0, count, ISO_8859_1);
                    if (from.equals(client)) {
                        lastRequest = text;
                        doomed |= !hasLostItsReplies() && text.contains(doomedRequest);
                    } else if (doomed && text.endsWith(READY_AND_IDLE) && repliesToLose.getAndDecrement() > 0) {
                        break;
                    }
                    if (!silent) {
                        to.getOutputStream().write(bytes, 0, count);
                    }
                }
            } catch (IOException | InterruptedException broken) {
                // The other side learns of it below.
            }
            if (!silent) {
                close();
            }
        }

        void close() {
            try (client;
                    server) {
                links.remove(this);
            } catch (IOException alreadyBroken) {
                // Closed is what was wanted.
            }
        }
    }
}
