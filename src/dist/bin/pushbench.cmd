@echo off
rem Starts pushbench from wherever it was unpacked. It takes Java from JAVA_HOME or PATH, and JVM flags from JAVA_OPTS.
setlocal

for %%H in ("%~dp0..") do set "APP_HOME=%%~fH"
set "JAVA_EXE=java.exe"
if defined JAVA_HOME set "JAVA_EXE=%JAVA_HOME:"=%\bin\java.exe"

"%JAVA_EXE%" -version >nul 2>&1
if errorlevel 1 (
    echo pushbench: cannot run Java; install Java 17 or newer, and put it on PATH or in JAVA_HOME 1>&2
    exit /b 2
)

"%JAVA_EXE%" --enable-native-access=ALL-UNNAMED %JAVA_OPTS% -cp "%APP_HOME%\lib\lab\*" "-Dpushbench.server-classpath=%APP_HOME%\lib\server\*" dev.pushbench.cli.Pushbench %*
exit /b %ERRORLEVEL%
