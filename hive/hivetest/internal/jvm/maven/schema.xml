<?xml version="1.0" encoding="UTF-8"?>
<!-- The metastore's SQL scripts, for every release. No jar holds them. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>hiveset</groupId>
  <artifactId>schema</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.apache.hive</groupId><artifactId>hive-standalone-metastore</artifactId><version>4.0.1</version>
      <classifier>src</classifier><type>tar.gz</type>
      <exclusions>
        <exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
