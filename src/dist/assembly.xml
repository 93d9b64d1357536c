<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>dist</id>
  <formats>
    <format>zip</format>
  </formats>
  <baseDirectory>pushbench</baseDirectory>

  <files>
    <file>
      <source>src/dist/bin/pushbench</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
      <lineEnding>unix</lineEnding>
    </file>
    <file>
      <source>src/dist/bin/pushbench.cmd</source>
      <outputDirectory>bin</outputDirectory>
      <lineEnding>windows</lineEnding>
    </file>
  </files>

  <fileSets>
    <fileSet>
      <directory>${project.basedir}</directory>
      <outputDirectory>.</outputDirectory>
      <includes>
        <include>LICENSE</include>
        <include>README.md</include>
        <include>docs/**</include>
        <include>gatling/targets/**</include>
        <!-- The cluster target runs on these. -->
        <include>docker/haproxy.cfg</include>
        <include>docker/redis.conf</include>
      </includes>
      <excludes>
        <exclude>gatling/targets/*/node_modules/**</exclude>
        <exclude>gatling/targets/*/build/**</exclude>
      </excludes>
    </fileSet>
    <fileSet>
      <directory>${project.build.directory}/dist</directory>
      <outputDirectory>.</outputDirectory>
    </fileSet>
  </fileSets>

  <dependencySets>
    <dependencySet>
      <outputDirectory>lib/server</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <scope>runtime</scope>
      <excludes>
        <!-- The lab's -->
        <exclude>com.github.oshi:*</exclude>
        <exclude>net.java.dev.jna:*</exclude>
        <exclude>org.apache.commons:commons-math3</exclude>
        <exclude>org.apache.commons:commons-text</exclude>
        <exclude>org.apache.commons:commons-lang3</exclude>
        <exclude>com.samskivert:jmustache</exclude>
        <exclude>info.picocli:picocli</exclude>
        <exclude>de.siegmar:fastcsv</exclude>
        <exclude>org.apache.httpcomponents.*:*</exclude>
      </excludes>
    </dependencySet>

    <!-- Gatling's Apache-licensed core and all it needs. The Highcharts module may not be passed on. -->
    <dependencySet>
      <outputDirectory>lib/lab</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <scope>test</scope>
      <useTransitiveFiltering>true</useTransitiveFiltering>
      <includes>
        <include>io.gatling:gatling-app</include>
      </includes>
      <excludes>
        <exclude>io.netty:*</exclude>
      </excludes>
    </dependencySet>

    <!-- The lab's own libraries, and those of Gatling's that Maven reaches by a shorter way. -->
    <dependencySet>
      <outputDirectory>lib/lab</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <scope>test</scope>
      <includes>
        <include>com.github.oshi:*</include>
        <include>net.java.dev.jna:*-jpms</include>
        <include>org.apache.commons:commons-math3</include>
        <include>org.apache.commons:commons-text</include>
        <include>org.apache.commons:commons-lang3</include>
        <include>com.samskivert:jmustache</include>
        <include>info.picocli:picocli</include>
        <include>de.siegmar:fastcsv</include>
        <include>dev.onvoid.webrtc:*</include>
        <include>org.hdrhistogram:*</include>
        <include>org.jspecify:*</include>
        <include>org.apiguardian:*</include>
        <include>org.apache.httpcomponents.*:*</include>
        <include>io.lettuce:*</include>
        <include>io.projectreactor:reactor-core</include>
        <include>org.reactivestreams:*</include>
        <include>redis.clients.authentication:*</include>
        <include>org.yaml:*</include>
        <include>tools.jackson.core:*</include>
        <include>com.fasterxml.jackson.core:*</include>
        <include>org.slf4j:slf4j-api</include>
        <include>ch.qos.logback:*</include>
        <include>io.netty:*</include>
        <include>org.scala-lang:scala-library</include>
        <include>io.gatling:gatling-shared-cli</include>
      </includes>
      <excludes>
        <exclude>io.netty:*quic</exclude>
        <exclude>io.netty:netty-codec-http3</exclude>
      </excludes>
    </dependencySet>
  </dependencySets>
</assembly>
