package dev.trunkline.bench.rig;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/** Ids as bits, in pages, so that neither large ids nor wide gaps between them cost memory. */
final class IdSet {
    private static final int PAGE = 1024;

    private final Map<Long, BitSet> pages = new HashMap<>();

    /** Returns how many were new. */
    int addAll(long[] ids) {
        int fresh = 0;
        for (long id : ids) {
            BitSet page = pages.computeIfAbsent(id / PAGE, number -> new BitSet());
            int bit = (int) (id % PAGE);
            if (!page.get(bit)) {
                page.set(bit);
                fresh++;
            }
        }
        return fresh;
    }

    long countNotIn(IdSet other) {
        long count = 0;
        for (Map.Entry<Long, BitSet> page : pages.entrySet()) {
            var rest = (BitSet) page.getValue().clone();
            rest.andNot(other.pages.getOrDefault(page.getKey(), new BitSet()));
            count += rest.cardinality();
        }
        return count;
    }
}
