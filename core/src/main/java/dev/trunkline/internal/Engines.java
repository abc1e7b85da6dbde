package dev.trunkline.internal;

import dev.trunkline.Trunkline;
import dev.trunkline.internal.engine.Engine;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** The way in for Trunkline's other modules. {@link Trunkline} has no public method for it, which users would see. */
public final class Engines {
    private static final VarHandle ENGINE = engineField();

    private Engines() {}

    public static Engine of(Trunkline trunkline) {
        return (Engine) ENGINE.get(trunkline);
    }

    private static VarHandle engineField() {
        try {
            return MethodHandles.privateLookupIn(Trunkline.class, MethodHandles.lookup())
                    .findVarHandle(Trunkline.class, "engine", Engine.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Trunkline has no field engine", e);
        }
    }
}
