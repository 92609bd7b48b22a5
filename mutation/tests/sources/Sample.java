class Sample {
    static final int LIMIT = 9;
    static byte[] cells = new byte[16];

    static String key = "" + cells[0] + LIMIT;

    static int run(int row, int column) throws Throwable {
        int result;
        result = Math.min(row, column);
        while (true) {
            if (!(result > LIMIT)) break;
            result--;
        }
        return switch (result) { case 1 -> 0xff; default -> result; };
    }
}
