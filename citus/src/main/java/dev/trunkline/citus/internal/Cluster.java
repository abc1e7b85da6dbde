package dev.trunkline.citus.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.trunkline.TrunklineException;
import dev.trunkline.citus.internal.Connector.Address;
import dev.trunkline.internal.db.Database;
import dev.trunkline.internal.runtime.Loop;
import dev.trunkline.internal.runtime.Outage;
import dev.trunkline.internal.runtime.Threads;
import dev.trunkline.internal.store.Envelope;
import dev.trunkline.internal.store.Finding;
import dev.trunkline.internal.store.Nodes;
import dev.trunkline.internal.store.QueueStore;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Follows the coordinator's list of nodes, and checks each on a thread of its own, so that one that hangs holds up no other.
 * While the coordinator is away, the last list holds.
 *
 * <p>The coordinator is always node 0, so that what a plain {@code trunkline.send} leaves there is delivered too.
 */
public final class Cluster implements Nodes, AutoCloseable {
    private static final long CHECK_MILLIS = 1000;
    private static final long FIRST_CHECK_MILLIS = 5000;

    /** Called on the threads that check. */
    interface Events {
        default void usable(Member node) {}

        default void left(Member node) {}

        default void listed(Layout layout) throws InterruptedException {}
    }

    private final class Watched {
        final Member member;
        final Loop loop;
        final CompletableFuture<@Nullable Void> firstCheck =
                new CompletableFuture<@Nullable Void>().completeOnTimeout(null, FIRST_CHECK_MILLIS, MILLISECONDS);
        final Outage outage;

        Watched(Member member) {
            this.member = member;
            outage = new Outage("use node " + member.id());
            loop = new Loop("node-" + member.id(), "work on node " + member.id(), this::step);
        }

        void step() throws InterruptedException {
            if (firstCheck.isDone()) {
                Thread.sleep(CHECK_MILLIS);
            }
            Trouble trouble = member.check();
            firstCheck.complete(null);
            Events listener = events;
            if (listener == null) {
                return;
            }
            if (trouble == null) {
                outage.end();
                listener.usable(member);
            } else {
                outage.log(member + " " + trouble.text());
            }
        }

        void close() {
            loop.close();
            member.close();
        }
    }

    private final Database coordinator;
    private final Connector connector;
    private final NavigableMap<Integer, Watched> nodes = new ConcurrentSkipListMap<>();
    private final Loop listing = new Loop("nodes", "read the list of nodes", this::step);
    private final AtomicLong turns = new AtomicLong(System.nanoTime() & 0xffff);
    private volatile Layout layout;
    private volatile @Nullable Events events;
    private boolean closed;

    /** Returns when each node has answered or failed, or after a few seconds. */
    public Cluster(Database coordinator, Connector connector) {
        this.coordinator = coordinator;
        this.connector = connector;
        layout = Layout.read(coordinator);
        watch(Member.coordinator(coordinator));
        follow(layout);
        listing.start();
        awaitFirstChecks();
    }

    /** Whether this database is a coordinator that has the schema for a cluster. */
    public static boolean hasCoordinator(Database database) {
        return Installer.SCHEMA.isInstalled(database) && Installer.isPlacedCoordinator(database);
    }

    /** For a brief program: a change that a node misses is an error. */
    public QueueStore store() {
        return new ClusterStore(this, false);
    }

    @Override
    public List<Member> all() {
        return nodes.values().stream().map(node -> node.member).toList();
    }

    @Override
    public List<QueueStore> usable() {
        return usableMembers().stream().map(Member::store).toList();
    }

    @Override
    public List<QueueStore> allOrFail() {
        return all().stream()
                .filter(node -> !node.lacksSchema())
                .map(Member::usableStore)
                .toList();
    }

    @Override
    public QueueStore holderOf(long messageId) {
        return holder(messageId).addressedStore();
    }

    @Override
    public List<Finding> findings(Function<QueueStore, List<Finding>> examine) {
        return ClusterDoctor.onEachNode(usableMembers(), examine);
    }

    @Override
    public List<Finding> faults(boolean thorough) {
        return ClusterDoctor.betweenNodes(this, thorough);
    }

    void tell(Events listener) {
        events = listener;
    }

    Layout layout() {
        return layout;
    }

    Member coordinator() {
        return requireNonNull(nodes.get(0)).member;
    }

    /** All but the coordinator. */
    List<Member> workerNodes() {
        return all().stream().filter(node -> node.id() != 0).toList();
    }

    List<Member> usableMembers() {
        return all().stream().filter(Member::isUsable).toList();
    }

    /** The coordinator answers for an id that names no node: it has no such message either. */
    Member holder(long messageId) {
        long node = Layout.nodeOfId(messageId);
        Watched found = node > 0 && node <= Integer.MAX_VALUE ? nodes.get((int) node) : null;
        return found == null ? coordinator() : found.member;
    }

    /** The coordinator stands in for one that has just left, and passes the send on. */
    Member member(int node) {
        Watched found = nodes.get(node);
        return found == null ? coordinator() : found.member;
    }

    Member destinationOf(Envelope envelope) {
        return envelope.hasAnyKey() ? member(layout.nodeOf(envelope)) : spread(turns.getAndIncrement());
    }

    /** The node whose turn it is to take messages without a key. If all are down, one of them has to wait. */
    Member spread(long turn) {
        List<Member> withShards = layout.withShards().stream().map(this::member).toList();
        List<Member> usable = withShards.stream().filter(Member::isUsable).toList();
        List<Member> among = usable.isEmpty() ? withShards : usable;
        return among.get((int) (turn % among.size()));
    }

    /** The usable ones, in random order. */
    List<Member> shuffled() {
        List<Member> usable = new ArrayList<>(usableMembers());
        if (usable.isEmpty()) {
            throw new TrunklineException("no node of the cluster can be reached", null);
        }
        Collections.shuffle(usable);
        return usable;
    }

    /** For a change that must reach a node that was added a moment ago. */
    void refresh() {
        follow(Layout.read(coordinator));
        awaitFirstChecks();
    }

    private void awaitFirstChecks() {
        nodes.values().forEach(node -> node.firstCheck.join());
    }

    private void step() throws InterruptedException {
        Thread.sleep(CHECK_MILLIS);
        follow(Layout.read(coordinator));
        Events listener = events;
        if (listener != null) {
            listener.listed(layout);
        }
    }

    private synchronized void follow(Layout current) {
        if (closed) {
            return;
        }
        for (Address address : current.workers()) {
            Watched known = nodes.get(address.node());
            if (known == null) {
                watch(new Member(address, connector));
            } else {
                known.member.moveTo(address);
            }
        }
        layout = current;
        for (Watched node : List.copyOf(nodes.tailMap(0, false).values())) {
            if (current.workers().stream().noneMatch(address -> address.node() == node.member.id())) {
                nodes.remove(node.member.id());
                // Its handlers may take their grace period.
                Threads.start("node-leaves", () -> letGo(node));
            }
        }
    }

    private void watch(Member member) {
        var node = new Watched(member);
        nodes.put(member.id(), node);
        node.loop.start();
    }

    private void letGo(Watched node) {
        node.loop.close();
        Events listener = events;
        if (listener != null) {
            listener.left(node.member);
        }
        node.close();
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        listing.close();
        nodes.values().forEach(Watched::close);
    }
}
