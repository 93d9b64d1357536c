<?xml version="1.0" encoding="UTF-8"?>
<!-- Gathers pushbench-test's own classes, sources, Javadoc and pom. The root pom then adds the libraries. -->
<project name="pushbench-test" default="all">
  <property name="out" location="${library.directory}"/>

  <patternset id="lab">
    <include name="dev/pushbench/junit/**"/>
    <include name="dev/pushbench/lab/**"/>
    <include name="dev/pushbench/rtc/**"/>
  </patternset>

  <!-- The DSL, without the simulations that carry out plans. -->
  <patternset id="dsl">
    <include name="dev/pushbench/gatling/*"/>
    <exclude name="**/*Simulation.*"/>
    <exclude name="**/*Simulation$*"/>
    <exclude name="**/Launch*"/>
    <exclude name="**/PlanProtocol*"/>
    <exclude name="**/QuietGatling*"/>
    <exclude name="**/Scenarios*"/>
  </patternset>

  <target name="all" depends="classes, sources, javadoc, pom"/>

  <target name="classes">
    <available property="has.dsl" file="${project.build.testOutputDirectory}/dev/pushbench/gatling"/>
    <fail unless="has.dsl" message="The Gatling DSL compiles with the tests, so use -DskipTests and not -Dmaven.test.skip."/>
    <delete dir="${out}"/>
    <zip destfile="${out}/classes.jar" compress="false">
      <fileset dir="${project.build.outputDirectory}">
        <patternset refid="lab"/>
        <include name="META-INF/services/dev.pushbench.lab.*"/>
        <include name="plans/**"/>
        <include name="pushbench-version.properties"/>
      </fileset>
      <fileset dir="${project.build.testOutputDirectory}">
        <patternset refid="dsl"/>
        <!-- The DSL's tests compile into the same folder. -->
        <present targetdir="gatling/java">
          <regexpmapper from="^([^$]+)(\$.*)?\.class" to="\1.java"/>
        </present>
      </fileset>
      <zipfileset file="LICENSE" prefix="META-INF"/>
    </zip>
  </target>

  <target name="sources">
    <zip destfile="${out}/sources.jar">
      <fileset dir="src/main/java">
        <patternset refid="lab"/>
      </fileset>
      <fileset dir="gatling/java">
        <patternset refid="dsl"/>
      </fileset>
    </zip>
  </target>

  <target name="javadoc">
    <javadoc destdir="${out}/javadoc" classpathref="maven.test.classpath" access="public" encoding="UTF-8"
             doctitle="pushbench-test ${project.version}" failonerror="true" useexternalfile="true">
      <fileset dir="src/main/java" includes="dev/pushbench/junit/*.java dev/pushbench/lab/*.java dev/pushbench/lab/result/*.java"/>
      <fileset dir="gatling/java">
        <patternset refid="dsl"/>
      </fileset>
      <arg line="-quiet -notimestamp -Xdoclint:none -J-XX:TieredStopAtLevel=1"/>
    </javadoc>
    <zip destfile="${out}/javadoc.jar" basedir="${out}/javadoc"/>
  </target>

  <target name="pom">
    <copy file="src/library/pushbench-test.pom" tofile="${out}/pom.xml" encoding="UTF-8">
      <filterset>
        <filter token="version" value="${project.version}"/>
      </filterset>
    </copy>
  </target>
</project>
