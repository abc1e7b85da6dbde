package dev.trunkline.spring;

import static java.util.Objects.requireNonNull;

import javax.sql.DataSource;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;

/** Sees through the two proxies of Spring's that give the same pool another face. */
final class DataSourceProxies {
    private DataSourceProxies() {}

    /** Other wrappers stay, since they may choose the user or the database. */
    static DataSource poolBehind(DataSource dataSource) {
        return dataSource instanceof TransactionAwareDataSourceProxy
                        || dataSource instanceof LazyConnectionDataSourceProxy
                ? poolBehind(requireNonNull(((DelegatingDataSource) dataSource).getTargetDataSource()))
                : dataSource;
    }
}
