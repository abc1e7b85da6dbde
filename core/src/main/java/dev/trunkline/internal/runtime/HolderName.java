package dev.trunkline.internal.runtime;

import java.net.InetAddress;
import java.net.UnknownHostException;

/** The name under which this process holds its leases. */
public final class HolderName {
    public static final String VALUE =
            hostName() + ":" + ProcessHandle.current().pid();

    private HolderName() {}

    private static String hostName() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            return "unknown-host";
        }
    }
}
