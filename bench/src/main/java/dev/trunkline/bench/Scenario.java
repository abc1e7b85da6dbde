package dev.trunkline.bench;

import java.util.List;

/** One kind of work to measure. Add it to {@link Main#SCENARIOS}, and its method to docs/performance.md. */
interface Scenario {
    /** What selects it on the command line. */
    String name();

    /** Returns its rows of the table. Throws if any message was lost or doubled. */
    List<Figure> run(Bench bench) throws Exception;
}
