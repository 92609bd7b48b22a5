import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;

public class Main {
    static final String CONDITIONS = "nwseb";
    static final int BLOCKED = 4;
    static final int UNKNOWN = -1;
    static final int INLINE_LIMIT = 12;
    static final int[] DELTA = {-1, -42, 1, 42};

    record Command(char kind, int condition, List<Command> first, List<Command> second, short[] memo) {}

    /** The board is stored transposed: a cell is column * 42 + row. */
    static final boolean[] free = new boolean[42 * 42];
    static final String[] sources = new String[26];
    static final Command[] calls = new Command[26];
    static String text;
    static int cursor;
    static int knownHeading;

    static String inlineCalls(String source) {
        StringBuilder result = new StringBuilder();
        for (char symbol : source.toCharArray()) {
            String body = Character.isUpperCase(symbol) ? sources[symbol - 'A'] : null;
            boolean inlinable = body != null;
            inlinable = inlinable && body.length() <= INLINE_LIMIT;
            inlinable = inlinable && body.indexOf('u') < 0;
            inlinable = inlinable && body.chars().noneMatch(Character::isUpperCase);
            result.append(inlinable ? body : String.valueOf(symbol));
        }
        return result.toString();
    }

    static List<Command> parseBlock() {
        List<Command> block = new ArrayList<>();
        while (cursor < text.length() && text.charAt(cursor) != ')') {
            char kind = text.charAt(cursor++);
            if (kind == 'i') {
                parseConditional(block);
            } else if (kind == 'u') {
                parseLoop(block);
            } else if (kind == 'm' || kind == 'l') {
                block.add(new Command(kind, 0, null, null, null));
                if (kind == 'l' && knownHeading != UNKNOWN) {
                    knownHeading = (knownHeading + 1) % 4;
                }
            } else {
                block.add(calls[kind - 'A']);
                knownHeading = UNKNOWN;
            }
        }
        cursor++;
        return block;
    }

    static void parseConditional(List<Command> block) {
        int condition = CONDITIONS.indexOf(text.charAt(cursor));
        int before = knownHeading;
        cursor += 2;
        knownHeading = condition == BLOCKED ? before : condition;
        List<Command> first = parseBlock();
        int afterFirst = knownHeading;
        cursor++;
        knownHeading = before;
        List<Command> second = parseBlock();
        if (condition == BLOCKED || before == UNKNOWN) {
            block.add(new Command('i', condition, first, second, null));
            if (afterFirst != knownHeading) {
                knownHeading = UNKNOWN;
            }
        } else if (before == condition) {
            block.addAll(first);
            knownHeading = afterFirst;
        } else {
            block.addAll(second);
        }
    }

    static void parseLoop(List<Command> block) {
        int condition = CONDITIONS.indexOf(text.charAt(cursor));
        int before = knownHeading;
        cursor += 2;
        knownHeading = UNKNOWN;
        List<Command> body = parseBlock();
        if (before != condition) {
            block.add(new Command('u', condition, body, null, new short[42 * 42 * 4]));
        }
        knownHeading = condition == BLOCKED ? UNKNOWN : condition;
    }

    static List<Command> compileSource(String source, int heading) {
        text = inlineCalls(source);
        cursor = 0;
        knownHeading = heading;
        return parseBlock();
    }

    static boolean testCondition(int condition, int pose) {
        return condition == BLOCKED ? !free[pose / 4 + DELTA[pose % 4]] : pose % 4 == condition;
    }

    static int runMemoized(Command command, int pose) {
        if (pose < 0 || (command.kind == 'u' && testCondition(command.condition, pose))) {
            return pose;
        }
        if (command.memo[pose] == 0) {
            command.memo[pose] = -1;
            int result = runBlock(command.first, pose);
            if (command.kind == 'u') {
                result = runMemoized(command, result);
            }
            command.memo[pose] = (short) result;
        }
        return command.memo[pose];
    }

    static int runBlock(List<Command> block, int pose) {
        for (int i = 0; i < block.size() && pose >= 0; i++) {
            Command command = block.get(i);
            pose = switch (command.kind) {
                case 'm' -> testCondition(BLOCKED, pose) ? pose : pose + 4 * DELTA[pose % 4];
                case 'l' -> pose / 4 * 4 + (pose + 1) % 4;
                case 'i' -> runBlock(testCondition(command.condition, pose) ? command.first : command.second, pose);
                default -> runMemoized(command, pose);
            };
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
                free[column * 42 + row] = line.charAt(column - 1) == '.';
            }
        }
        for (int i = 0; i < procedureCount; i++) {
            String line = scanner.next();
            sources[line.charAt(0) - 'A'] = inlineCalls(line.substring(2));
            calls[line.charAt(0) - 'A'] = new Command('c', 0, new ArrayList<>(), null, new short[42 * 42 * 4]);
        }
        for (int procedure = 0; procedure < 26; procedure++) {
            if (sources[procedure] != null) {
                calls[procedure].first.addAll(compileSource(sources[procedure], UNKNOWN));
            }
        }
        for (int run = 0; run < runCount; run++) {
            int cell = scanner.nextInt() + scanner.nextInt() * 42;
            int heading = CONDITIONS.indexOf(scanner.next());
            int pose = runBlock(compileSource(scanner.next(), heading), cell * 4 + heading);
            if (pose < 0) {
                System.out.println("inf");
            } else {
                System.out.println(pose / 4 % 42 + " " + pose / 4 / 42 + " " + CONDITIONS.charAt(pose % 4));
            }
        }
    }

    public static void main(String[] args) {
        new Thread(null, Main::solveInput, "solver", 1L << 30).start();
    }
}
