import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Scanner;

public class Main {
    static final String HEADINGS = "nwse";
    static final int[] ROW_STEP = {-1, 0, 1, 0};
    static final int[] COLUMN_STEP = {0, -1, 0, 1};
    static final int CACHE_CAPACITY = 1 << 23;
    static final int[][] wallSums = new int[42][42];
    static final Step[] procedures = new Step[26];
    static final boolean[] active = new boolean[(26 + 27 * 25) * 6400];
    static final int[] cachedKeys = new int[CACHE_CAPACITY];
    static final short[] cachedResults = new short[CACHE_CAPACITY];
    static int rowCount;
    static int columnCount;
    static int loopCount;
    static int cursor;

    static final class Divergence extends RuntimeException {
        Divergence() {
            super(null, null, false, false);
        }
    }

    interface Step {
        int apply(int pose);
    }

    static boolean isClear(int top, int left, int bottom, int right) {
        if (top < 0 || left < 0 || bottom >= rowCount || right >= columnCount) {
            return false;
        }
        return wallSums[bottom + 1][right + 1] - wallSums[top][right + 1] == wallSums[bottom + 1][left] - wallSums[top][left];
    }

    static int moveForward(int pose) {
        int row = pose / 160 + ROW_STEP[pose % 4];
        int column = pose / 4 % 40 + COLUMN_STEP[pose % 4];
        return isClear(row, column, row, column) ? row * 160 + column * 4 + pose % 4 : pose;
    }

    static boolean testCondition(char condition, int pose) {
        return condition == 'b' ? moveForward(pose) == pose : HEADINGS.charAt(pose % 4) == condition;
    }

    /** Straight-line code: one displacement when its bounding box contains no wall. */
    static Step buildMacro(String text) {
        int[][] boxes = new int[4][4];
        int[] displacement = new int[4];
        for (int start = 0; start < 4; start++) {
            int[] box = boxes[start];
            int heading = start;
            int row = 0;
            int column = 0;
            for (char command : text.toCharArray()) {
                if (command == 'l') {
                    heading = (heading + 1) % 4;
                    continue;
                }
                row += ROW_STEP[heading];
                column += COLUMN_STEP[heading];
                box[0] = Math.min(box[0], row);
                box[1] = Math.min(box[1], column);
                box[2] = Math.max(box[2], row);
                box[3] = Math.max(box[3], column);
            }
            displacement[start] = row * 160 + column * 4 + heading - start;
        }
        int[] fallback = new int[6400];
        return pose -> {
            int[] box = boxes[pose % 4];
            int row = pose / 160;
            int column = pose / 4 % 40;
            if (isClear(row + box[0], column + box[1], row + box[2], column + box[3])) {
                return pose + displacement[pose % 4];
            }
            if (fallback[pose] == 0) {
                int current = pose;
                for (int index = 0; index < text.length(); index++) {
                    current = text.charAt(index) == 'm' ? moveForward(current) : current / 4 * 4 + (current + 1) % 4;
                }
                fallback[pose] = current - pose;
            }
            return pose + fallback[pose];
        };
    }

    /** Returns the cached pose, or -1 after marking the key as active. */
    static int beginEvaluation(int key) {
        int slot = key & (CACHE_CAPACITY - 1);
        if (cachedKeys[slot] == key + 1) {
            return cachedResults[slot];
        }
        if (active[key]) {
            throw new Divergence();
        }
        active[key] = true;
        return -1;
    }

    static int storeResult(int key, int pose) {
        active[key] = false;
        cachedKeys[key & (CACHE_CAPACITY - 1)] = key + 1;
        cachedResults[key & (CACHE_CAPACITY - 1)] = (short) pose;
        return pose;
    }

    static int createKey(int identifier, int pose) {
        return identifier * 6400 + pose;
    }

    static int runProcedure(int name, int pose) {
        int key = createKey(name, pose);
        int cached = beginEvaluation(key);
        return cached >= 0 ? cached : storeResult(key, procedures[name].apply(pose));
    }

    static Step buildLoop(char condition, Step body) {
        int identifier = 26 + loopCount++;
        return pose -> {
            int key = createKey(identifier, pose);
            int cached = beginEvaluation(key);
            if (cached >= 0) {
                return cached;
            }
            int checkpoint = pose;
            int power = 1;
            int length = 0;
            while (!testCondition(condition, pose)) {
                pose = body.apply(pose);
                if (pose == checkpoint) {
                    throw new Divergence();
                }
                if (++length == power) {
                    checkpoint = pose;
                    power *= 2;
                    length = 0;
                }
            }
            return storeResult(key, pose);
        };
    }

    static Step parseSteps(String text) {
        List<Step> steps = new ArrayList<>();
        while (cursor < text.length() && text.charAt(cursor) != ')') {
            int start = cursor;
            char command = text.charAt(cursor++);
            if (command == 'm' || command == 'l') {
                while (cursor < text.length() && "ml".indexOf(text.charAt(cursor)) >= 0) {
                    cursor++;
                }
                steps.add(buildMacro(text.substring(start, cursor)));
            } else if (command <= 'Z') {
                steps.add(pose -> runProcedure(command - 'A', pose));
            } else {
                char condition = text.charAt(cursor);
                cursor += 2;
                Step first = parseSteps(text);
                if (command == 'u') {
                    steps.add(buildLoop(condition, first));
                } else {
                    cursor++;
                    Step second = parseSteps(text);
                    steps.add(pose -> (testCondition(condition, pose) ? first : second).apply(pose));
                }
            }
        }
        cursor++;
        Step[] sequence = steps.toArray(new Step[0]);
        return sequence.length == 1 ? sequence[0] : pose -> {
            for (Step step : sequence) {
                pose = step.apply(pose);
            }
            return pose;
        };
    }

    /** Profiles the return paths first, so that deep frames are not deoptimized one by one. */
    static void warmUpCompiler() {
        rowCount = 40;
        columnCount = 40;
        procedures[0] = parseSteps("ub(ub(m))lin(l)(m)us(ue(l)lll)");
        for (int repetition = 0; repetition < 5; repetition++) {
            for (int pose = 0; pose < 6400; pose++) {
                try {
                    runProcedure(0, pose);
                } catch (Divergence ignored) {
                    break;
                }
            }
            Arrays.fill(cachedKeys, 0);
            Arrays.fill(active, false);
        }
        loopCount = 0;
    }

    static void solveInput() {
        warmUpCompiler();
        Scanner scanner = new Scanner(System.in);
        rowCount = scanner.nextInt();
        columnCount = scanner.nextInt();
        int procedureCount = scanner.nextInt();
        int runCount = scanner.nextInt();
        for (int row = 0; row < rowCount; row++) {
            String line = scanner.next();
            int wallCount = 0;
            for (int column = 0; column < columnCount; column++) {
                wallCount += line.charAt(column) == '#' ? 1 : 0;
                wallSums[row + 1][column + 1] = wallSums[row][column + 1] + wallCount;
            }
        }
        while (procedureCount-- > 0) {
            String line = scanner.next();
            cursor = 2;
            procedures[line.charAt(0) - 'A'] = parseSteps(line);
        }
        int sharedLoopCount = loopCount;
        while (runCount-- > 0) {
            int pose = (scanner.nextInt() - 1) * 160 + (scanner.nextInt() - 1) * 4 + HEADINGS.indexOf(scanner.next());
            cursor = 0;
            loopCount = sharedLoopCount;
            int firstRunKey = (26 + sharedLoopCount) * 6400;
            for (int key = firstRunKey; key < firstRunKey + 25 * 6400; key++) {
                cachedKeys[key & (CACHE_CAPACITY - 1)] = 0;
            }
            Arrays.fill(active, false);
            try {
                pose = parseSteps(scanner.next()).apply(pose);
                System.out.println((pose / 160 + 1) + " " + (pose / 4 % 40 + 1) + " " + HEADINGS.charAt(pose % 4));
            } catch (Divergence divergence) {
                System.out.println("inf");
            }
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        Thread solver = new Thread(null, Main::solveInput, "solver", 1L << 30);
        solver.start();
        solver.join();
    }
}
