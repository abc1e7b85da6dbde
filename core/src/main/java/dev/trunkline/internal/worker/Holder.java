package dev.trunkline.internal.worker;

import java.net.InetAddress;
import java.net.UnknownHostException;

/** The name under which this process holds its leases. */
public final class Holder {
    public static final String NAME = hostName() + ":" + ProcessHandle.current().pid();

    private Holder() {}

    private static String hostName() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            return "unknown-host";
        }
    }
}
