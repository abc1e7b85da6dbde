<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.trunkline</groupId>
    <artifactId>trunkline-parent</artifactId>
    <version>1.0.0-SNAPSHOT</version>
  </parent>

  <artifactId>trunkline-bench</artifactId>
  <description>Measures Trunkline beside its peers.</description>

  <properties>
    <main.class>dev.trunkline.bench.Main</main.class>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.trunkline</groupId>
      <artifactId>trunkline</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.trunkline</groupId>
      <artifactId>trunkline-embedded</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.trunkline</groupId>
      <artifactId>trunkline-pgmq</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.trunkline</groupId>
      <artifactId>trunkline-dashboard</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.trunkline</groupId>
      <artifactId>trunkline-micrometer</artifactId>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-registry-prometheus</artifactId>
      <version>${micrometer.version}</version>
    </dependency>
    <dependency>
      <groupId>com.zaxxer</groupId>
      <artifactId>HikariCP</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>com.github.kagkarlsson</groupId>
      <artifactId>db-scheduler</artifactId>
      <version>16.12.0</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.hdrhistogram</groupId>
      <artifactId>HdrHistogram</artifactId>
      <version>2.2.2</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
