package dev.pushbench.lab.target;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import org.apiguardian.api.API;

/** A self-signed P-256 certificate for loopback and its key, as PEM files in a folder that only this user can read. */
public final class ThrowawayCertificate implements AutoCloseable {
    private static final String ALIAS = "pushbench";

    /** keytool demands one. The key is guarded by its folder. */
    private static final String PASSWORD = "throwaway";

    private final Path folder;
    private final KeyStore.PrivateKeyEntry entry;

    /** The JDK has no API for making a certificate, but every one has keytool. */
    public ThrowawayCertificate() {
        try {
            folder = Files.createTempDirectory("pushbench-tls");
        } catch (IOException e) {
            throw new LabException("cannot make a temporary folder: " + e, e);
        }
        try {
            Path file = folder.resolve("store.p12");
            generate(file);
            KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
            entry = (KeyStore.PrivateKeyEntry)
                    store.getEntry(ALIAS, new KeyStore.PasswordProtection(PASSWORD.toCharArray()));
            write(certificate(), "CERTIFICATE", entry.getCertificate().getEncoded());
            write(key(), "PRIVATE KEY", entry.getPrivateKey().getEncoded());
        } catch (IOException | GeneralSecurityException e) {
            close();
            throw new LabException("cannot make a certificate with keytool: " + LabException.describe(e), e);
        }
    }

    private static void generate(Path store) throws IOException {
        Process keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-groupname",
                        "secp256r1",
                        "-alias",
                        ALIAS,
                        "-dname",
                        "CN=pushbench",
                        "-ext",
                        "san=ip:127.0.0.1",
                        "-startdate",
                        "-1d",
                        "-validity",
                        "365",
                        "-storetype",
                        "PKCS12",
                        "-storepass",
                        PASSWORD,
                        "-keystore",
                        store.toString())
                .redirectErrorStream(true)
                .start();
        keytool.getOutputStream().close();
        String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
        if (keytool.onExit().join().exitValue() != 0) {
            throw new IOException(output.strip());
        }
    }

    private static void write(Path file, String kind, byte[] der) throws IOException {
        String base64 = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
        Files.writeString(file, "-----BEGIN " + kind + "-----\n" + base64 + "\n-----END " + kind + "-----\n");
    }

    /** The key with its certificate. */
    @API(status = INTERNAL)
    public KeyStore.PrivateKeyEntry entry() {
        return entry;
    }

    public Path certificate() {
        return folder.resolve("certificate.pem");
    }

    public Path key() {
        return folder.resolve("key.pem");
    }

    /** The arguments with which a Spring Boot server takes it as an SSL bundle. */
    public List<String> springArguments() {
        return List.of(
                "--spring.ssl.bundle.pem.lab.keystore.certificate="
                        + certificate().toUri(),
                "--spring.ssl.bundle.pem.lab.keystore.private-key=" + key().toUri(),
                "--server.ssl.bundle=lab");
    }

    /** Call it once its server has been started. */
    void deleteAfterCrash() {
        Watchdog.deleteAtEnd(folder);
    }

    @Override
    public void close() {
        Folders.delete(folder);
    }
}
