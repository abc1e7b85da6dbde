package dev.trunkline.bench.contenders;

import dev.trunkline.Delivery;
import dev.trunkline.MessageQueue;
import dev.trunkline.Sent;
import dev.trunkline.Trunkline;
import dev.trunkline.bench.rig.Body;
import dev.trunkline.bench.rig.Database;
import dev.trunkline.bench.rig.Tally;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** Trunkline through its Java API, with every body written and read as a record. */
public final class JavaFlow extends DatabaseFlow {
    private final Trunkline trunkline;
    private final MessageQueue<Body> queue;

    public JavaFlow(Database database) {
        super(database, "trunkline.messages");
        trunkline = Trunkline.open(database.pool());
        queue = trunkline.queue("flow", Body.class);
    }

    @Override
    public long[] send(int count) {
        return queue.sendBatch(Body.batch(count)).stream().mapToLong(Sent::id).toArray();
    }

    @Override
    public long[] consume(int max) throws InterruptedException {
        List<Delivery<Body>> received = queue.receive(max, Duration.ZERO);
        Tally.requireCount("messages acknowledged", received.size(), queue.ack(received));
        return received.stream().mapToLong(Delivery::id).toArray();
    }

    @Override
    public void close() throws SQLException {
        trunkline.close();
        super.close();
    }
}
