package dev.pushbench.lab.worker;

import static org.apiguardian.api.API.Status.INTERNAL;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.target.ThrowawayCertificate;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.Locale;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.apiguardian.api.API;

/**
 * The two key files for mutual TLS. Each holds its own key and trusts only the other's certificate, so a worker's file
 * cannot command a worker, and host names need not be known in advance.
 */
@API(status = INTERNAL)
public enum WorkerKeys {
    CONTROLLER,
    WORKER;

    private static final String OWN = "own";
    private static final String PEER = "peer";
    private static final int MOST_BYTES = 64 << 10;

    /** PKCS #12 demands one. A file is guarded by its permissions. */
    private static final String PASSWORD = "pushbench";

    public String fileName() {
        return name().toLowerCase(Locale.ROOT) + ".p12";
    }

    /** Writes both files, and overwrites neither. */
    public static void create(Path folder) {
        for (WorkerKeys role : values()) {
            if (Files.exists(folder.resolve(role.fileName()))) {
                throw new LabException(folder.resolve(role.fileName())
                        + " is there already; remove both files, or choose another folder");
            }
        }
        try {
            Files.createDirectories(folder);
            for (Map.Entry<WorkerKeys, byte[]> key : fresh().entrySet()) {
                Path file = folder.resolve(key.getKey().fileName());
                if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
                    Files.createFile(
                            file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
                }
                Files.write(file, key.getValue());
            }
        } catch (IOException e) {
            throw new LabException("cannot write the keys to " + folder + " (" + e + ")", e);
        }
    }

    /** The content of both files. */
    public static Map<WorkerKeys, byte[]> fresh() {
        try (ThrowawayCertificate controller = new ThrowawayCertificate();
                ThrowawayCertificate worker = new ThrowawayCertificate()) {
            return Map.of(
                    CONTROLLER,
                    store(controller.entry(), worker.entry()),
                    WORKER,
                    store(worker.entry(), controller.entry()));
        } catch (IOException | GeneralSecurityException e) {
            throw new LabException("cannot make the keys: " + LabException.describe(e), e);
        }
    }

    private static byte[] store(KeyStore.PrivateKeyEntry own, KeyStore.PrivateKeyEntry peer)
            throws IOException, GeneralSecurityException {
        KeyStore store = emptyStore();
        store.setEntry(OWN, own, new KeyStore.PasswordProtection(PASSWORD.toCharArray()));
        store.setCertificateEntry(PEER, peer.getCertificate());
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        store.store(bytes, PASSWORD.toCharArray());
        return bytes.toByteArray();
    }

    private static KeyStore emptyStore() throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        return store;
    }

    private byte[] read(Path folder) {
        Path file = folder.resolve(fileName());
        try (InputStream in = Files.newInputStream(file)) {
            return in.readNBytes(MOST_BYTES);
        } catch (IOException e) {
            throw new LabException(
                    "cannot read " + file + " (" + e.getClass().getSimpleName() + "); 'pushbench certificates " + folder
                            + "' makes it",
                    e);
        }
    }

    SSLContext context(Path folder) {
        try {
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(new ByteArrayInputStream(read(folder)), PASSWORD.toCharArray());
            if (!(store.getCertificate(PEER) instanceof X509Certificate peer)) {
                throw new GeneralSecurityException("it names no peer");
            }
            peer.checkValidity();
            KeyStore trusted = emptyStore();
            trusted.setCertificateEntry(PEER, peer);
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(store, PASSWORD.toCharArray());
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(trusted);
            SSLContext context = SSLContext.getInstance("TLSv1.3");
            context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
            return context;
        } catch (IOException | GeneralSecurityException e) {
            throw new LabException(
                    folder.resolve(fileName()) + " is expired or no key file of pushbench (" + LabException.describe(e)
                            + "); make new ones with 'pushbench certificates'",
                    e);
        }
    }
}
