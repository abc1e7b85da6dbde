<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.trunkline</groupId>
    <artifactId>trunkline-parent</artifactId>
    <version>1.0.0-SNAPSHOT</version>
  </parent>

  <artifactId>trunkline-pgmq</artifactId>
  <description>PGMQ's SQL interface over Trunkline's queues.</description>

  <dependencies>
    <dependency>
      <groupId>dev.trunkline</groupId>
      <artifactId>trunkline</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.trunkline</groupId>
      <artifactId>trunkline</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.trunkline</groupId>
      <artifactId>trunkline-embedded</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.zaxxer</groupId>
      <artifactId>HikariCP</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.flywaydb</groupId>
      <artifactId>flyway-database-postgresql</artifactId>
      <version>12.11.0</version>
      <scope>test</scope>
    </dependency>
    <!-- The last version under an open-source licence. -->
    <dependency>
      <groupId>org.liquibase</groupId>
      <artifactId>liquibase-core</artifactId>
      <version>4.33.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
