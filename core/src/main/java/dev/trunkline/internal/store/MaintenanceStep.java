package dev.trunkline.internal.store;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;

/** One step of maintenance, and the dead letters that it made in each queue. */
public record MaintenanceStep(boolean moreToDo, Map<String, Integer> deaths) {
    static MaintenanceStep read(ResultSet row) throws SQLException {
        var queues = (String[]) row.getArray("dead_queues").getArray();
        var counts = (Integer[]) row.getArray("deaths").getArray();
        Map<String, Integer> deaths = new HashMap<>();
        for (int i = 0; i < queues.length; i++) {
            deaths.merge(queues[i], counts[i], Integer::sum);
        }
        return new MaintenanceStep(row.getBoolean("more"), deaths);
    }
}
