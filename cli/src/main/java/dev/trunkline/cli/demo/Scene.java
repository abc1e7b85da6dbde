package dev.trunkline.cli.demo;

import java.sql.SQLException;
import java.util.List;

/** One part of the demo, on a queue of its own. */
interface Scene {
    String title();

    /** Returns when its queue is empty and its workers have stopped. */
    void play(Stage stage) throws Exception;

    /** Reads what happened back from the database. Called after the last scene. */
    List<Count> counts(Stage stage) throws SQLException;
}
