import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Scanner;

public class Main {
    record Pose(int row, int column, int heading) {
        String formatKey() {
            return row + "," + column + "," + heading;
        }
    }

    static final String HEADINGS = "nesw";
    static final Pose DIVERGES = new Pose(-1, -1, 0);
    static final Map<String, Pose> memo = new HashMap<>();
    static final Map<String, Pose> runCache = new HashMap<>();
    static final Map<String, Integer> loopIds = new HashMap<>();
    static final Map<Character, List<Command>> bodies = new HashMap<>();
    static String[] board;

    record Command(char kind, char condition, String label, List<Command> first, List<Command> second) {}

    static int findClosing(String text, int index) {
        int depth = 0;
        while (true) {
            char symbol = text.charAt(index);
            if (symbol == '(') {
                depth++;
            } else if (symbol == ')' && --depth == 0) {
                return index;
            }
            index++;
        }
    }

    static String simplifyText(String text) {
        String previous;
        do {
            previous = text;
            text = text.replace("llll", "");
            text = text.replaceAll("i[bnesw]\\(\\)\\(\\)", "");
            text = text.replace("ub(m)m", "ub(m)");
            text = text.replaceAll("l+(u[nesw]\\(l\\))", "$1");
            text = text.replaceAll("ib\\(\\)\\(m\\)", "m");
        } while (!text.equals(previous));
        return text;
    }

    static List<Command> parseBlock(String text) {
        List<Command> block = new ArrayList<>();
        for (int i = 0; i < text.length(); i++) {
            char kind = text.charAt(i);
            if (kind != 'i' && kind != 'u') {
                block.add(new Command(kind, ' ', kind + ":", null, null));
                continue;
            }
            char condition = text.charAt(i + 1);
            int end = findClosing(text, i + 2);
            List<Command> first = parseBlock(text.substring(i + 3, end));
            if (kind == 'u') {
                String source = text.substring(i, end);
                loopIds.putIfAbsent(source, loopIds.size());
                String label = String.valueOf(loopIds.get(source));
                label += ":";
                block.add(new Command(kind, condition, label, first, null));
                i = end;
            } else {
                i = findClosing(text, end + 1);
                block.add(new Command(kind, condition, null, first, parseBlock(text.substring(end + 2, i))));
            }
        }
        return block;
    }

    static Pose moveForward(Pose pose) {
        int row = pose.row + (pose.heading == 2 ? 1 : pose.heading == 0 ? -1 : 0);
        int column = pose.column + (pose.heading == 1 ? 1 : pose.heading == 3 ? -1 : 0);
        if (row < 1 || row > board.length || column < 1 || column > board[0].length()) {
            return pose;
        }
        return board[row - 1].charAt(column - 1) == '#' ? pose : new Pose(row, column, pose.heading);
    }

    static boolean testCondition(char condition, Pose pose) {
        return condition == 'b' ? moveForward(pose) == pose : HEADINGS.charAt(pose.heading) == condition;
    }

    static Pose runMemoized(Command command, Pose pose) {
        if (pose == DIVERGES || (command.kind == 'u' && testCondition(command.condition, pose))) {
            return pose;
        }
        String key = command.label + pose.formatKey();
        Pose result = memo.putIfAbsent(key, DIVERGES);
        if (result != null) {
            return result;
        }
        result = runBlock(command.kind == 'u' ? command.first : bodies.get(command.kind), pose);
        if (command.kind == 'u') {
            result = runMemoized(command, result);
        }
        memo.put(key, result);
        return result;
    }

    static Pose runBlock(List<Command> block, Pose pose) {
        for (int i = 0; i < block.size(); i++) {
            Command command = block.get(i);
            // The first round of a loop runs without a memo key.
            if (command.kind == 'u' && !testCondition(command.condition, pose)) {
                pose = runBlock(command.first, pose);
            }
            pose = switch (command.kind) {
                case 'm' -> moveForward(pose);
                case 'l' -> new Pose(pose.row, pose.column, (pose.heading + 3) % 4);
                case 'i' -> runBlock(testCondition(command.condition, pose) ? command.first : command.second, pose);
                default -> runMemoized(command, pose);
            };
            if (pose == DIVERGES) {
                break;
            }
        }
        return pose;
    }

    static void solveInput() {
        Scanner scanner = new Scanner(System.in);
        board = new String[scanner.nextInt()];
        scanner.nextInt();
        int procedureCount = scanner.nextInt();
        int runCount = scanner.nextInt();
        for (int row = 0; row < board.length; row++) {
            board[row] = scanner.next();
        }
        for (int i = 0; i < procedureCount; i++) {
            String text = scanner.next();
            bodies.put(text.charAt(0), parseBlock(simplifyText(text.substring(2))));
        }
        for (int run = 0; run < runCount; run++) {
            Pose start = new Pose(scanner.nextInt(), scanner.nextInt(), HEADINGS.indexOf(scanner.next()));
            String text = simplifyText(scanner.next());
            String key = start.formatKey() + text;
            Pose pose = runCache.get(key);
            if (pose == null) {
                pose = runBlock(parseBlock(text), start);
                runCache.put(key, pose);
            }
            if (pose == DIVERGES) {
                System.out.println("inf");
            } else {
                System.out.println(pose.row + " " + pose.column + " " + HEADINGS.charAt(pose.heading));
            }
        }
    }

    public static void main(String[] args) {
        new Thread(null, Main::solveInput, "solver", 1L << 30).start();
    }
}
