package dev.trunkline.internal;

import java.time.Duration;

/** Calls {@code maintain()} every few seconds, if this role may. */
final class Maintenance implements AutoCloseable {
    private static final Duration INTERVAL = Duration.ofSeconds(5);

    private final Database database;
    private final Loop loop = new Loop("maintenance", "do its maintenance", this::step);
    private boolean moreToDo;

    Maintenance(Database database) {
        this.database = database;
        if (database.mayExecute("maintain")) {
            loop.start();
        }
    }

    private void step() throws InterruptedException {
        // Even a long clean-up leaves the database half of its time.
        Thread.sleep(moreToDo ? 50 : INTERVAL.toMillis());
        moreToDo = database.callBriefly(connection -> database.observers()
                .withDeaths(new Sql("select trunkline.maintain()"))
                .commit(connection, row -> row.getBoolean(1))
                .get(0));
    }

    @Override
    public void close() {
        loop.close();
    }
}
