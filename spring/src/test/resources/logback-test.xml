<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder><pattern>%level %logger %msg%n</pattern></encoder>
  </appender>
  <logger name="org.springframework.boot.SpringApplication" level="off"/>
  <root level="error"><appender-ref ref="console"/></root>
</configuration>
