package dev.trunkline.examples.transfers;

import dev.trunkline.Delivery;
import dev.trunkline.MessageQueue;
import dev.trunkline.Trunkline;
import dev.trunkline.spring.QueueHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Long backfills and short syncs. The queues' settings are in application.yml. */
@Service
class Transfers {
    static final int PAGE = 5_000;

    record Backfill(Destination destination, long firstId, long lastId) {}

    record Sync(Destination destination, long orderId) {}

    private final JdbcClient jdbc;
    private final MessageQueue<Backfill> backfills;
    private final MessageQueue<Sync> syncs;

    Transfers(JdbcClient jdbc, Trunkline trunkline) {
        this.jdbc = jdbc;
        backfills = trunkline.queue("backfills", Backfill.class);
        syncs = trunkline.queue("syncs", Sync.class);
    }

    /** The key lets one backfill at a time write to a destination, in the order of the requests. */
    long request(Backfill backfill) {
        return backfills
                .send(backfill, options -> options.key(backfill.destination().table))
                .id();
    }

    /** The order and its syncs commit together, so no order is left out of a destination. */
    @Transactional
    void placeOrder(String customer, int cents) {
        long id = jdbc.sql("insert into orders (customer, cents) values (?, ?) returning id")
                .params(customer, cents)
                .query(Long.class)
                .single();
        for (Destination destination : Destination.values()) {
            syncs.send(new Sync(destination, id));
        }
    }

    /** It may take hours: the worker renews its lease. After a crash, at most one page is copied again. */
    @QueueHandler(value = "backfills", concurrency = 3, timeout = "24h")
    void backfill(Delivery<Backfill> delivery) {
        Backfill backfill = delivery.body();
        long next = delivery.lastCheckpoint(Long.class).orElse(backfill.firstId());
        while (next <= backfill.lastId()) {
            long last = Math.min(next + PAGE - 1, backfill.lastId());
            copy(backfill.destination(), next, last);
            jdbc.sql("insert into copied_pages (backfill, attempt, first_id, last_id) values (?, ?, ?, ?)")
                    .params(delivery.id(), delivery.attempt(), next, last)
                    .update();
            next = last + 1;
            delivery.checkpoint(next); // throws if another worker has taken over
        }
    }

    /** The copy commits with the acknowledgement. */
    @QueueHandler(value = "syncs", concurrency = 2)
    @Transactional
    void sync(Sync sync) {
        copy(sync.destination(), sync.orderId(), sync.orderId());
    }

    /** An upsert, so that a page may be copied twice. */
    private void copy(Destination destination, long firstId, long lastId) {
        jdbc.sql("insert into " + destination.table + " select * from orders where id between ? and ?"
                        + " on conflict (id) do update set customer = excluded.customer, cents = excluded.cents")
                .params(firstId, lastId)
                .update();
    }
}
