import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;

/**
 * Runs a solution again and again in one JVM, with its classes loaded afresh each time, so that no
 * static field survives. runner/src/os/linux/server.rs has the protocol.
 *
 * <p>Usage: KarelWorker REQUEST REPLY CLASSES MAIN [COVERAGE]
 */
public final class KarelWorker {
    private static final Map<String, byte[]> CLASS_FILES = new HashMap<>();

    /** When a sample of the stack is requested, it is taken after this many waits of 50 ms. */
    private static final int WAITS_BEFORE_SAMPLE = 6;

    /** The request that asks for that sample. */
    private static final int SAMPLE_STACK = 1;

    /** Only tells the length of standard output, which is a file. */
    private static final RandomAccessFile STDOUT = openStdout();

    /** Stands in for FileDescriptor.out. It is opened for each execution, so the solution may close it. */
    public static FileDescriptor out;

    private static volatile int status;
    private static volatile boolean hasExited;

    /** The length of standard output when the solution exited. A real JVM would have written no more. */
    private static volatile long stdoutLength;

    /** Unwinds a thread that has asked to exit. */
    private static final class Exit extends Error {}

    /** Stands in for System.exit, which would take the worker down. Only the first call counts. */
    public static synchronized void exit(int code) {
        if (!hasExited) {
            status = code;
            recordExit();
        }
        throw new Exit();
    }

    /** Stands in for Runtime. Its name is as long as that class's, so that it can replace it in a class file. */
    public static final class Proxy {
        private static final Proxy INSTANCE = new Proxy();
        private static final Runtime RUNTIME = Runtime.getRuntime();

        public static Proxy getRuntime() { return INSTANCE; }
        public void exit(int code) { KarelWorker.exit(code); }
        public void addShutdownHook(Thread hook) { RUNTIME.addShutdownHook(hook); }
        public boolean removeShutdownHook(Thread hook) { return RUNTIME.removeShutdownHook(hook); }
        public int availableProcessors() { return RUNTIME.availableProcessors(); }
        public long freeMemory() { return RUNTIME.freeMemory(); }
        public long maxMemory() { return RUNTIME.maxMemory(); }
        public long totalMemory() { return RUNTIME.totalMemory(); }
        public void gc() { RUNTIME.gc(); }

        public void halt(int code) {
            removeShutdownHooks();
            KarelWorker.exit(code);
        }
    }

    /** Receives the calls that runner/src/toolchain/jvm/coverage.rs inserts. coverage.c has the table's layout. */
    public static final class Coverage {
        private static final int WORK_LIMIT = 0, WORK = 1, HEADER_BYTES = 24;

        private static LongBuffer header;
        private static IntBuffer cells;

        /** The block that ran last, hashed to one bit. */
        private static int previousBit;

        static void mapTable(String descriptor) throws IOException {
            try (RandomAccessFile file = new RandomAccessFile("/proc/self/fd/" + descriptor, "rw")) {
                FileChannel channel = file.getChannel();
                header = channel.map(FileChannel.MapMode.READ_WRITE, 0, HEADER_BYTES).order(ByteOrder.nativeOrder()).asLongBuffer();
                cells = channel.map(FileChannel.MapMode.READ_WRITE, HEADER_BYTES, file.length() - HEADER_BYTES)
                        .order(ByteOrder.nativeOrder()).asIntBuffer();
            }
        }

        public static void recordBlock(int cell) {
            if (hasExited) return;
            cells.put(2 * cell, cells.get(2 * cell) + 1);
            cells.put(2 * cell + 1, cells.get(2 * cell + 1) | previousBit);
            previousBit = 1 << (cell * 0x9E3779B1 >>> 27);
            long work = header.get(WORK) + 1, workLimit = header.get(WORK_LIMIT);
            header.put(WORK, work);
            // The limit is unsigned. This skips the shutdown hooks, which would exceed it again.
            if (workLimit >= 0 && work > workLimit) Proxy.getRuntime().halt(0);
        }

        public static void recordComparison(int left, int right, int cell) {
            if (hasExited) return;
            int bitLength = 64 - Long.numberOfLeadingZeros(Math.abs((long) left - right));
            int magnitude = bitLength <= 8 ? bitLength : 8 + (bitLength - 1) / 8, smaller = Math.min(left, right);
            cells.put(2 * cell + 1, cells.get(2 * cell + 1) | 1 << (left > right ? 16 + magnitude : magnitude));
            if (smaller > cells.get(2 * cell) && smaller < 1 << 24) cells.put(2 * cell, smaller);
        }
    }

    /** Unregisters the solution's shutdown hooks, and returns them. */
    private static Thread[] removeShutdownHooks() {
        try {
            Field field = Class.forName("java.lang.ApplicationShutdownHooks").getDeclaredField("hooks");
            field.setAccessible(true);
            Thread[] hooks = ((Map<?, ?>) field.get(null)).keySet().toArray(new Thread[0]);
            for (Thread hook : hooks) Runtime.getRuntime().removeShutdownHook(hook);
            return hooks;
        } catch (ReflectiveOperationException error) {
            throw new IllegalStateException(error);
        }
    }

    /** Runs the solution's shutdown hooks to their end. */
    private static void runShutdownHooks() {
        try {
            Thread[] hooks = removeShutdownHooks();
            for (Thread hook : hooks) hook.start();
            for (Thread hook : hooks) hook.join();
        } catch (InterruptedException error) {
            throw new IllegalStateException(error);
        }
    }

    private static synchronized void recordExit() {
        if (hasExited) return;
        runShutdownHooks();
        hasExited = true;
        try {
            stdoutLength = STDOUT.length();
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    private static RandomAccessFile openStdout() {
        try {
            return new RandomAccessFile("/proc/self/fd/1", "r");
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    public static void main(String[] arguments) throws Exception {
        InputStream requests = new FileInputStream("/proc/self/fd/" + arguments[0]);
        OutputStream replies = new FileOutputStream("/proc/self/fd/" + arguments[1]);
        if (arguments.length > 4) Coverage.mapTable(arguments[4]);
        Properties properties = System.getProperties();
        Locale locale = Locale.getDefault();
        writeReply(replies, true);
        for (int request; (request = requests.read()) >= 0; ) {
            System.setProperties((Properties) properties.clone());
            Locale.setDefault(locale);
            boolean isClean;
            try (FileOutputStream stdout = new FileOutputStream("/proc/self/fd/1", true)) {
                out = stdout.getFD();
                isClean = executeOnce(Paths.get(arguments[2]), arguments[3], request == SAMPLE_STACK);
                recordExit();
            }
            writeReply(replies, isClean && FileDescriptor.in.valid() && FileDescriptor.out.valid());
        }
    }

    /** The CPU time is left for karel to measure. */
    private static void writeReply(OutputStream replies, boolean isReusable) throws IOException {
        ByteBuffer reply = ByteBuffer.allocate(40).order(ByteOrder.nativeOrder());
        reply.putLong((status & 255) << 8).putLong(-1).putLong(0).putLong(isReusable ? 1 : 0).putLong(stdoutLength);
        replies.write(reply.array());
    }

    /** Returns whether the execution has left no thread behind. */
    private static boolean executeOnce(Path classes, String mainClass, boolean samplesStack) throws InterruptedException {
        status = 0;
        hasExited = false;
        Coverage.previousBit = 1;
        System.setIn(new BufferedInputStream(new FileInputStream(FileDescriptor.in) {
            @Override public void close() {}
        }));
        System.setOut(createStream(out));
        System.setErr(createStream(FileDescriptor.err));
        Thread.setDefaultUncaughtExceptionHandler(null);

        Thread main = new Thread(() -> callMain(classes, mainClass), "main");
        Thread[] threads = new Thread[1024];
        int residentCount = Thread.enumerate(threads);
        main.start();
        // As a JVM does, wait for every thread that is no daemon, or for an exit.
        for (int waits = 0; ; waits++) {
            int count = Thread.enumerate(threads);
            Thread awaited = null;
            for (int index = residentCount; index < count; index++) {
                if (!threads[index].isDaemon()) awaited = threads[index];
            }
            if (awaited == null) return count == residentCount;
            // This copies every frame, which for a deep recursion takes more memory than the solution does.
            if (samplesStack && waits == WAITS_BEFORE_SAMPLE) {
                for (StackTraceElement frame : awaited.getStackTrace()) System.err.println("\tat " + frame);
            }
            boolean wasExiting = hasExited;
            awaited.join(50);
            if (wasExiting && awaited.isAlive()) return false;
        }
    }

    private static void callMain(Path classes, String mainClass) {
        try {
            Class<?> type = Class.forName(mainClass, true, new Loader(classes));
            Method main = findMainMethod(type);
            main.setAccessible(true);
            Object instance = null;
            if (!Modifier.isStatic(main.getModifiers())) {
                Constructor<?> constructor = type.getDeclaredConstructor();
                constructor.setAccessible(true);
                instance = constructor.newInstance();
            }
            main.invoke(instance, main.getParameterCount() == 0 ? new Object[0] : new Object[] {new String[0]});
        } catch (Throwable thrown) {
            if (hasExited) return;
            status = 1;
            Thread thread = Thread.currentThread();
            thread.getUncaughtExceptionHandler().uncaughtException(thread, thrown instanceof InvocationTargetException ? thrown.getCause() : thrown);
        }
    }

    /** Since Java 25, a main method need not be public or static, and need not have a parameter. */
    private static Method findMainMethod(Class<?> type) throws NoSuchMethodException {
        if (Double.parseDouble(System.getProperty("java.specification.version")) < 25) {
            return type.getMethod("main", String[].class);
        }
        try {
            return type.getDeclaredMethod("main", String[].class);
        } catch (NoSuchMethodException missing) {
            return type.getDeclaredMethod("main");
        }
    }

    /** A standard stream that outlives being closed, and takes nothing after that or after an exit. */
    private static PrintStream createStream(FileDescriptor descriptor) {
        OutputStream file = new FileOutputStream(descriptor) {
            @Override public void write(byte[] bytes, int start, int length) throws IOException {
                if (!hasExited) super.write(bytes, start, length);
            }

            @Override public void close() {}
        };
        return new PrintStream(new BufferedOutputStream(file, 128), true);
    }

    private static final class Loader extends ClassLoader {
        private final Path classes;

        Loader(Path classes) {
            super(KarelWorker.class.getClassLoader());
            this.classes = classes;
        }

        @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
            try {
                if (!CLASS_FILES.containsKey(name)) {
                    CLASS_FILES.put(name, redirectReferences(Files.readAllBytes(classes.resolve(name.replace('.', '/') + ".class"))));
                }
            } catch (IOException missing) {
                throw new ClassNotFoundException(name);
            }
            byte[] bytes = CLASS_FILES.get(name);
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    /** Points a class file's references to System.exit, FileDescriptor.out and Runtime at our own. It gains two constants. */
    private static byte[] redirectReferences(byte[] file) {
        final int utf8 = 1, longValue = 5, doubleValue = 6, classReference = 7, fieldReference = 9, methodReference = 10;
        final int[] sizeByTag = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
        ByteBuffer bytes = ByteBuffer.wrap(file);
        int count = bytes.getChar(8), end = 10;
        int[] starts = new int[count];
        for (int index = 1; index < count; index++) {
            int tag = file[end];
            starts[index] = end + 1;
            end += 1 + sizeByTag[tag] + (tag == utf8 ? bytes.getChar(end + 1) : 0);
            if (tag == longValue || tag == doubleValue) index++;
        }
        List<Integer> redirected = new ArrayList<>();
        for (int start : starts) {
            if (start == 0 || (file[start - 1] != methodReference && file[start - 1] != fieldReference)) continue;
            String owner = readText(bytes, starts[bytes.getChar(starts[bytes.getChar(start)])]);
            String member = owner + "." + readText(bytes, starts[bytes.getChar(starts[bytes.getChar(start + 2)])]);
            if (member.equals("java/lang/System.exit") || member.equals("java/io/FileDescriptor.out")) redirected.add(start);
        }
        for (int start : redirected) bytes.putChar(start, (char) (count + 1));
        for (int start : starts) {
            if (start == 0 || file[start - 1] != utf8) continue;
            String text = new String(file, start + 2, bytes.getChar(start), StandardCharsets.ISO_8859_1);
            text = text.equals("java/lang/Runtime") ? "KarelWorker$Proxy" : text.replace("Ljava/lang/Runtime;", "LKarelWorker$Proxy;");
            System.arraycopy(text.getBytes(StandardCharsets.ISO_8859_1), 0, file, start + 2, text.length());
        }
        bytes.putChar(8, (char) (count + 2));
        byte[] name = KarelWorker.class.getName().getBytes(StandardCharsets.UTF_8);
        ByteBuffer longer = ByteBuffer.allocate(file.length + name.length + 6).put(file, 0, end);
        longer.put((byte) utf8).putChar((char) name.length).put(name).put((byte) classReference).putChar((char) count);
        return longer.put(file, end, file.length - end).array();
    }

    private static String readText(ByteBuffer bytes, int start) {
        return new String(bytes.array(), start + 2, bytes.getChar(start), StandardCharsets.UTF_8);
    }
}
