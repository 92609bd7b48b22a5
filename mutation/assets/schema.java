/** The runtime of a mutant schema. mutation/src/schema.rs has the protocol. */
final class KarelSchema {
    static final int MUTANT;
    private static long fuel;
    private static final int[] COUNTS = new int[3 * @site_count];

    static {
        try (java.io.RandomAccessFile file = new java.io.RandomAccessFile(System.getenv("KAREL_SELECTOR"), "r")) {
            String[] fields = file.readLine().split(" ");
            MUTANT = Integer.parseInt(fields[0]);
            fuel = Long.parseLong(fields[1]);
        } catch (java.io.IOException error) {
            throw new java.io.UncheckedIOException(error);
        }
    }

    private static void report(int probe) {
        if (Integer.bitCount(++COUNTS[probe]) == 1) System.err.print(new StringBuilder("\036").append(probe).append('\n'));
    }

    static int enter(int site) {
        if (--fuel < 0) System.exit(121);
        if (MUTANT < 0) report(3 * site);
        return MUTANT;
    }

    static boolean branch(int site, boolean outcome) {
        if (MUTANT < 0) report(3 * site + (outcome ? 2 : 1));
        return outcome;
    }
}
