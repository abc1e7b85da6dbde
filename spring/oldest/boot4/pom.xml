<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.trunkline</groupId>
    <artifactId>trunkline-spring-oldest</artifactId>
    <version>1.0.0-SNAPSHOT</version>
  </parent>

  <artifactId>trunkline-spring-oldest-boot4-test</artifactId>

  <properties>
    <boot.version>4.0.0</boot.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-jackson</artifactId>
    </dependency>
  </dependencies>
</project>
