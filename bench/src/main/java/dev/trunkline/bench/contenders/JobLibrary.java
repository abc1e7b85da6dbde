package dev.trunkline.bench.contenders;

import dev.trunkline.bench.rig.Database;
import dev.trunkline.bench.rig.Job;
import java.sql.SQLException;
import java.util.List;

/** A Java library that keeps its jobs in a database, which this owns. */
public abstract class JobLibrary implements JobQueue {
    final Database database;
    private final String unfinished;

    /** {@code unfinished} is a FROM clause for the jobs whose end is not yet committed. */
    JobLibrary(Database database, String unfinished) {
        this.database = database;
        this.unfinished = unfinished;
    }

    public abstract void sendAll(List<Job> jobs) throws SQLException;

    public boolean isEmpty() throws SQLException {
        return database.value(Boolean.class, "select not exists (select from " + unfinished + ")");
    }

    @Override
    public Database database() {
        return database;
    }

    @Override
    public void close() throws SQLException {
        database.close();
    }
}
