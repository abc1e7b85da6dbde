package dev.trunkline;

import static java.util.Objects.requireNonNull;

import dev.trunkline.internal.Checks;
import dev.trunkline.internal.Database;
import dev.trunkline.internal.Engine;
import dev.trunkline.internal.Json;
import dev.trunkline.internal.Schema;
import dev.trunkline.internal.Sql;
import dev.trunkline.internal.Text;
import java.util.List;
import java.util.function.Consumer;
import javax.sql.DataSource;

/**
 * The queues of one PostgreSQL database. Open one for each application and share it between threads.
 *
 * <p>It borrows connections from the data source as it needs them. From the first worker on it keeps two: one for
 * heartbeats and one to listen for wake-ups.
 */
public final class Trunkline implements AutoCloseable {
    private final Engine engine;

    private Trunkline(Engine engine) {
        this.engine = engine;
    }

    /** Opens with the default options. See {@link #open(DataSource, Consumer)}. */
    public static Trunkline open(DataSource dataSource) {
        return open(dataSource, options -> {});
    }

    /**
     * Checks the schema, and installs or upgrades it unless told not to. Many processes may do so at once.
     *
     * @throws TrunklineException if the database cannot be reached, or its schema is too new for this library
     */
    public static Trunkline open(DataSource dataSource, Consumer<TrunklineOptions> configure) {
        var options = new TrunklineOptions();
        configure.accept(options);
        var database = new Database(requireNonNull(dataSource, "dataSource"));
        if (options.migrate) {
            Schema.migrate(database);
        } else {
            Schema.check(database);
        }
        var json = options.jsonMapper == null ? Json.standard() : new Json(options.jsonMapper);
        return new Trunkline(new Engine(
                database, json, options.listen, options.pollInterval, options.closeOnExit, options.sendBuffer));
    }

    /** Opens a queue with the settings that it has, or creates it with the defaults. */
    public <T> MessageQueue<T> queue(String name, Class<T> bodyType) {
        return queue(name, bodyType, settings -> {});
    }

    /**
     * Opens or creates a queue whose bodies are stored as JSON and read as {@code bodyType}. The settings named here
     * are written; the others stay as they are. Nothing is written if nothing differs.
     *
     * @param name 1 to 100 characters, none of them a control character; case is ignored in look-ups
     * @throws IllegalArgumentException if the name or a setting is not valid
     */
    public <T> MessageQueue<T> queue(String name, Class<T> bodyType, Consumer<QueueSettings> configure) {
        var settings = new QueueSettings();
        configure.accept(settings);
        String named = Json.standard().write("the settings", settings.named, Json.MAX_HEADER_BYTES);
        Database database = engine.database();
        Text.requireStorable("the queue's name", name);
        var lookUp = new Sql("select coalesce(trunkline._queue_with(?, ?::jsonb), '')", name, named);
        String storedName = database.value(lookUp, String.class);
        if (storedName.isEmpty()) {
            var create = new Sql("select trunkline.create_queue(?, ?::jsonb)", name, named);
            storedName = database.value(create.then(lookUp), String.class);
        }
        return new MessageQueue<>(engine, storedName, bodyType);
    }

    /** Begins a worker that shares its slots between several queues. For one, use {@link MessageQueue#worker()}. */
    public MultiQueueWorkerBuilder worker() {
        return new MultiQueueWorkerBuilder(engine);
    }

    /** The counts of every queue, in order of name. */
    public List<QueueStats> stats() {
        return engine.database().list(QueueStats.query(null), QueueStats::read);
    }

    /** Removes a queue with its messages and dead letters. Returns false if there is no such queue. */
    public boolean dropQueue(String name) {
        return engine.database().value(new Sql("select trunkline.drop_queue(?)", name), Boolean.class);
    }

    /**
     * Waits until every earlier {@link MessageQueue#sendAsync} has its answer: it is committed, or its future has
     * failed. While the database is out of reach it goes on waiting.
     */
    public void flush() throws InterruptedException {
        engine.outbox().flush(Checks.LONGEST);
    }

    /**
     * Stops all workers as {@link Worker#close()} does, flushes, and returns the connections. The data source stays
     * open. If the database is out of reach for 30 s, the futures of the sends that are left fail.
     */
    @Override
    public void close() {
        engine.close();
    }
}
