package dev.trunkline.faults;

import dev.trunkline.faults.rig.Cluster;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** Breaks one of the queue's safety rules, to show that the checker can fail. */
enum Sabotage {
    FENCING("_lock_held", " and x.token = given.token", ""),
    ANNOUNCING("_stamp", "pg_advisory_xact_lock_shared(", "concat("),
    /** Now and then the effect commits without it. */
    ACKNOWLEDGEMENT("_ack_all", "if coalesce(", "if random() > 0.05 and coalesce(");

    private final String function;
    private final String sound;
    private final String broken;

    Sabotage(String function, String sound, String broken) {
        this.function = function;
        this.sound = sound;
        this.broken = broken;
    }

    void apply(Cluster cluster) throws SQLException {
        String definition = cluster.query("select pg_get_functiondef(?::regproc)", "trunkline." + function)
                .get(0);
        if (!definition.contains(sound)) {
            throw new IllegalStateException(function + " no longer contains " + sound);
        }
        try (Connection connection = cluster.connect();
                Statement statement = connection.createStatement()) {
            statement.execute(definition.replace(sound, broken));
        }
    }
}
