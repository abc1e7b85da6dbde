package dev.trunkline.examples.transfers;

/** The tables that orders are copied to. A message names one of these, and so never puts its own text into SQL. */
enum Destination {
    WAREHOUSE("warehouse_orders"),
    REPORTING("reporting_orders");

    final String table;

    Destination(String table) {
        this.table = table;
    }
}
