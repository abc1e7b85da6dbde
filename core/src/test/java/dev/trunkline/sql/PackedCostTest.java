package dev.trunkline.sql;

/** The same on a packed queue. It stands alone, so that it runs on each version's planner. */
class PackedCostTest extends CostTest {
    @Override
    protected boolean packed() {
        return true;
    }
}
