import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Scanner;

public class Main {
    static final String HEADINGS = "nesw";
    static final int[] DELTA = {-42, 1, 42, -1};
    static final short ACTIVE = -1;
    static final short UNKNOWN = -2;

    static class Command {
        char kind;
        char condition;
        Command first;
        Command second;
        Command next;
        short[] results;
    }

    static final boolean[] free = new boolean[42 * 42];
    static final int[] localIndex = new int[42 * 42];
    static final int[] cells = new int[1600];
    static final Command[] bodies = new Command[26];
    static final short[][] callResults = new short[26][];
    static final ArrayDeque<Command> loops = new ArrayDeque<>();
    static int cellCount;
    static int[] forward;
    static String text;
    static int cursor;

    static Command parseBlock() {
        if (cursor == text.length() || text.charAt(cursor++) == ')') {
            return null;
        }
        Command command = new Command();
        command.kind = text.charAt(cursor - 1);
        if (command.kind == 'i' || command.kind == 'u') {
            command.condition = text.charAt(cursor);
            cursor += 2;
            command.first = parseBlock();
        }
        if (command.kind == 'i') {
            cursor++;
            command.second = parseBlock();
        } else if (command.kind == 'u') {
            loops.add(command);
        }
        command.next = parseBlock();
        return command;
    }

    static void selectComponent(int start) {
        Arrays.fill(localIndex, -1);
        cellCount = 0;
        localIndex[start] = cellCount;
        cells[cellCount++] = start;
        for (int head = 0; head < cellCount; head++) {
            for (int delta : DELTA) {
                int cell = cells[head] + delta;
                if (free[cell] && localIndex[cell] == -1) {
                    localIndex[cell] = cellCount;
                    cells[cellCount++] = cell;
                }
            }
        }
        forward = new int[cellCount * 4];
        for (int pose = 0; pose < forward.length; pose++) {
            int cell = cells[pose / 4] + DELTA[pose % 4];
            forward[pose] = free[cell] ? localIndex[cell] * 4 + pose % 4 : pose;
        }
        Arrays.fill(callResults, null);
        for (Command loop : loops) {
            loop.results = null;
        }
    }

    static short[] createTable() {
        short[] table = new short[forward.length];
        Arrays.fill(table, UNKNOWN);
        return table;
    }

    static boolean testCondition(char condition, int pose) {
        return condition == 'b' ? forward[pose] == pose : HEADINGS.charAt(pose % 4) == condition;
    }

    static boolean isFinished(Command loop, int pose) {
        return pose < 0 || loop.results[pose] != UNKNOWN || testCondition(loop.condition, pose);
    }

    static int findLoopExit(Command loop, int start) {
        int slow = start;
        int fast = start;
        while (!isFinished(loop, fast)) {
            fast = runBlock(loop.first, fast);
            if (isFinished(loop, fast)) {
                break;
            }
            fast = runBlock(loop.first, fast);
            slow = runBlock(loop.first, slow);
            if (slow == fast) {
                return -1;
            }
        }
        int exit = fast >= 0 && loop.results[fast] != UNKNOWN ? loop.results[fast] : fast;
        for (int pose = start; exit >= 0 && !isFinished(loop, pose); pose = runBlock(loop.first, pose)) {
            loop.results[pose] = (short) exit;
        }
        return exit;
    }

    static int runBlock(Command command, int pose) {
        for (; command != null && pose >= 0; command = command.next) {
            if (command.kind == 'm') {
                pose = forward[pose];
            } else if (command.kind == 'l') {
                pose = pose / 4 * 4 + (pose + 3) % 4;
            } else if (command.kind == 'i') {
                pose = runBlock(testCondition(command.condition, pose) ? command.first : command.second, pose);
            } else if (command.kind == 'u') {
                if (cellCount == 1 && command.condition == 'b') {
                    continue;
                }
                if (command.results == null) {
                    command.results = createTable();
                }
                if (command.results[pose] == UNKNOWN) {
                    command.results[pose] = (short) findLoopExit(command, pose);
                }
                pose = command.results[pose];
            } else {
                int callee = command.kind - 'A';
                if (callResults[callee] == null) {
                    callResults[callee] = createTable();
                }
                short[] table = callResults[callee];
                if (table[pose] == UNKNOWN) {
                    table[pose] = ACTIVE;
                    table[pose] = (short) runBlock(bodies[callee], pose);
                }
                pose = table[pose];
            }
        }
        return pose;
    }

    static void solveInput() {
        Scanner scanner = new Scanner(System.in);
        int rowCount = scanner.nextInt();
        int columnCount = scanner.nextInt();
        int procedureCount = scanner.nextInt();
        int runCount = scanner.nextInt();
        for (int row = 1; row <= rowCount; row++) {
            String line = scanner.next();
            for (int column = 1; column <= columnCount; column++) {
                free[row * 42 + column] = line.charAt(column - 1) == '.';
            }
        }
        for (int i = 0; i < procedureCount; i++) {
            text = scanner.next();
            cursor = 2;
            bodies[text.charAt(0) - 'A'] = parseBlock();
        }
        for (int run = 0; run < runCount; run++) {
            int start = scanner.nextInt() * 42 + scanner.nextInt();
            int heading = HEADINGS.indexOf(scanner.next());
            text = scanner.next();
            cursor = 0;
            Command program = parseBlock();
            if (run == 0 || localIndex[start] == -1) {
                selectComponent(start);
            }
            int pose = runBlock(program, localIndex[start] * 4 + heading);
            if (pose < 0) {
                System.out.println("inf");
            } else {
                int cell = cells[pose / 4];
                System.out.println(cell / 42 + " " + cell % 42 + " " + HEADINGS.charAt(pose % 4));
            }
        }
    }

    public static void main(String[] args) {
        new Thread(null, Main::solveInput, "solver", 1L << 30).start();
    }
}
