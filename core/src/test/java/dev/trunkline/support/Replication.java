package dev.trunkline.support;

import static java.time.Duration.ofSeconds;
import static org.awaitility.Awaitility.await;

import java.net.URI;
import java.util.List;

/** A publication of all tables in one database, and a subscription to it in another that has the same tables. */
public final class Replication implements AutoCloseable {
    private final Session publisher;
    private final Session subscriber;
    private final String name;
    private int marks;

    /** Unless it copies the rows, both must hold the same ones. */
    public Replication(TestDatabase publisher, Session subscriber, boolean copyRows) {
        this.publisher = publisher;
        this.subscriber = subscriber;
        name = publisher.text("select current_database()");
        for (Session each : List.of(publisher, subscriber)) {
            each.run("create table if not exists public.users_own (mark int primary key)");
        }
        publisher.run("create publication everything for all tables");
        // Made apart, since a subscription would wait for itself if both are on one server.
        publisher.run("select pg_create_logical_replication_slot(?, 'pgoutput')", name);
        subscriber.run(
                "create subscription %s connection '%s' publication everything with (create_slot = false, copy_data = %s)"
                        .formatted(name, URI.create(publisher.url().substring("jdbc:".length())), copyRows));
    }

    /** Those that would refuse updates and deletes under a publication. */
    public static List<String> tablesWithNoIdentity(Session session) {
        return session.rows("""
                select oid::regclass from pg_class c
                 where relkind = 'r' and relnamespace::regnamespace::text ~ '^(trunkline|pgmq)' and relreplident <> 'f'
                   and not exists (select from pg_index i where i.indrelid = c.oid
                                      and case c.relreplident when 'd' then i.indisprimary else i.indisreplident end)""");
    }

    /** Until a new row of the user's own has arrived, and so all that was written before it. */
    public void awaitCatchingUp() {
        await().atMost(ofSeconds(90))
                .until(() -> subscriber.is(
                        "select count(*) = 0 from pg_subscription_rel where srsubstate not in ('s', 'r')"));
        publisher.run("insert into public.users_own values (?)", ++marks);
        await().atMost(ofSeconds(90))
                .until(() -> subscriber.is("select count(*) > 0 from public.users_own where mark = ?", marks));
    }

    public void refresh() {
        subscriber.run("alter subscription " + name + " refresh publication");
    }

    @Override
    public void close() {
        subscriber.run("drop subscription " + name);
    }
}
