package dev.trunkline.cli.database;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One host and its port. */
record Server(String host, String port) {
    /** Those that libpq's {@code host}, {@code hostaddr} and {@code port} name. */
    static List<Server> listed(Map<String, Setting> settings) {
        Setting address = settings.get("hostaddr");
        if (address != null && settings.containsKey("host")) {
            throw address.refusal("cannot be honoured beside a host name. Give one of them.");
        }
        Setting host = address != null ? address : settings.get("host");
        Setting port = settings.get("port");
        List<String> hosts = split(host, "localhost");
        List<String> ports = split(port, "5432");
        if (host != null && hosts.stream().anyMatch(name -> name.startsWith("/") || name.startsWith("@"))) {
            throw host.refusal("names a Unix socket, which the JDBC driver cannot use. Give a host such as localhost.");
        }
        if (host != null && !hosts.stream().allMatch(name -> name.matches("[^\\s/?@\\[\\]]+"))) {
            throw host.refusal("is not a host. Give a name or an address, or several with commas between them.");
        }
        if (port != null
                && !(ports.stream().allMatch(Server::isPort) && (ports.size() == 1 || ports.size() == hosts.size()))) {
            throw port.refusal("is not a port. Give a number from 1 to 65535, or one for each host.");
        }
        return IntStream.range(0, hosts.size())
                .mapToObj(i -> new Server(hosts.get(i), ports.get(ports.size() == 1 ? 0 : i)))
                .toList();
    }

    /** As a URL has it. */
    String address() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }

    private static List<String> split(@Nullable Setting list, String byDefault) {
        return List.of((list == null ? "" : list.value()).split(",", -1)).stream()
                .map(item -> item.isBlank() ? byDefault : item.strip())
                .toList();
    }

    private static boolean isPort(String text) {
        return text.matches("0*[1-9]\\d{0,4}") && Integer.parseInt(text) <= 65_535;
    }
}
