package dev.trunkline.examples.tracking;

import java.time.Instant;
import java.util.List;

/** Someone followed a link in a customer's mail. */
record Event(String customer, String url, String email, Instant at) {
    /** In the order of the columns of {@code visits}. */
    List<Name> names() {
        return List.of(
                new Name(Name.Table.CUSTOMERS, customer),
                new Name(Name.Table.URLS, url),
                new Name(Name.Table.EMAILS, email));
    }
}
