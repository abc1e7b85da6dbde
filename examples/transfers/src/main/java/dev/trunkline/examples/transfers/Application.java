package dev.trunkline.examples.transfers;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** A worker process. Start as many as you like on one database. */
@SpringBootApplication(proxyBeanMethods = false)
public class Application {
    private Application() {}

    public static void main(String[] arguments) {
        SpringApplication.run(Application.class, arguments);
    }
}
