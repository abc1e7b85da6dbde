package dev.trunkline.bench;

import java.math.BigDecimal;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One row of the table. A cell that does not apply is empty. */
record Figure(String work, String trunkline, String beside, String ratio, String target, String result) {
    /** A bound on a ratio or on a value. */
    record Target(boolean isMinimum, double bound) {
        static Target atLeast(double bound) {
            return new Target(true, bound);
        }

        static Target atMost(double bound) {
            return new Target(false, bound);
        }

        boolean metBy(double value) {
            return isMinimum ? value >= bound : value <= bound;
        }

        @Override
        public String toString() {
            return (isMinimum ? "at least " : "at most ")
                    + BigDecimal.valueOf(bound).stripTrailingZeros().toPlainString();
        }
    }

    /** Trunkline's value over another's from the same run. */
    static Figure ratio(String work, Measure trunkline, String otherName, Measure other, @Nullable Target target) {
        double ratio = trunkline.value() / other.value();
        return new Figure(
                work,
                trunkline.toString(),
                otherName + ": " + other,
                Measure.number(ratio),
                Objects.toString(target, ""),
                target == null ? "" : result(target.metBy(ratio)));
    }

    /** A value whose target is in its own unit. */
    static Figure alone(String work, Measure trunkline, Target target) {
        return outcome(work, trunkline.toString(), target + " " + trunkline.unit(), target.metBy(trunkline.value()));
    }

    /** A finding with no target. */
    static Figure fact(String work, String seen) {
        return new Figure(work, seen, "", "", "", "");
    }

    static Figure outcome(String work, String seen, String target, boolean met) {
        return new Figure(work, seen, "", "", target, result(met));
    }

    private static String result(boolean met) {
        return met ? "met" : "missed";
    }
}
