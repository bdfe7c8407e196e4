<?xml version="1.0" encoding="UTF-8"?>
<!-- The storage handler behind the sys database. It does not load in Hive 4. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>hiveset</groupId>
  <artifactId>jdbc-handler</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.apache.hive</groupId><artifactId>hive-jdbc-handler</artifactId><version>3.1.3</version>
      <exclusions>
        <exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
