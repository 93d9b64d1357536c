package dev.pushbench.rtc;

import dev.onvoid.webrtc.internal.NativeObject;
import dev.onvoid.webrtc.internal.RefCountedObject;
import java.lang.reflect.Field;

/**
 * Java's reference to a counted native object. webrtc-java 0.14 forgets a peer connection's reference on closing it, and
 * throws on disposing of a channel that is still in use; this releases either. Later versions release a closed connection
 * themselves, so look at {@link Peer#close} when upgrading.
 */
final class Handle extends RefCountedObject {
    private static final Field POINTER = pointerField();

    private Handle() {}

    /** Call it before closing the object, which clears the pointer. Never use the object after the release. */
    static Handle of(NativeObject object) {
        try {
            Handle handle = new Handle();
            POINTER.setLong(handle, POINTER.getLong(object));
            return handle;
        } catch (IllegalAccessException e) {
            throw new LinkageError("Cannot reach webrtc-java's native pointer", e);
        }
    }

    private static Field pointerField() {
        try {
            Field field = NativeObject.class.getDeclaredField("nativeHandle");
            field.setAccessible(true);
            return field;
        } catch (NoSuchFieldException e) {
            throw new LinkageError("This version of webrtc-java keeps its native pointer elsewhere", e);
        }
    }
}
