import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Scanner;

public class Main {
    record Pose(int row, int column, int heading) {
        @Override
        public int hashCode() {
            return row * 160 + column * 4 + heading;
        }
    }

    record Key(String text, Pose pose) {
        @Override
        public int hashCode() {
            return text.hashCode() * 6421 + pose.hashCode();
        }
    }

    /** The first command of a text, split into its parts, and the text after it. */
    record Split(String first, String second, String rest) {
        Split {
            first = first.intern();
            second = second.intern();
            rest = rest.intern();
        }
    }

    static final String HEADINGS = "nwse";
    static final Pose INFINITE = new Pose(-1, -1, 0);
    static final Map<Character, String> procedures = new HashMap<>();
    static final Map<String, Split> splits = new HashMap<>();
    static final Map<Object, Pose> memo = new HashMap<>();
    static final Deque<Continuation> stack = new ArrayDeque<>();
    static String[] board;

    static int findClosing(String text, int opening) {
        int depth = 0;
        for (int index = opening; ; index++) {
            if (text.charAt(index) == '(') {
                depth++;
            } else if (text.charAt(index) == ')' && --depth == 0) {
                return index;
            }
        }
    }

    static Split splitText(String text) {
        char command = text.charAt(0);
        if (command != 'i' && command != 'u') {
            return new Split(text.substring(0, 1), "", text.substring(1));
        }
        int middle = findClosing(text, 2);
        String first = text.substring(3, middle);
        if (command == 'u') {
            return new Split(first, text.substring(0, middle + 1), text.substring(middle + 1));
        }
        int end = findClosing(text, middle + 1);
        return new Split(first, text.substring(middle + 2, end), text.substring(end + 1));
    }

    static String simplifyText(String text) {
        String previous;
        do {
            previous = text;
            text = text.replace("llll", "");
            text = text.replaceAll("i[bnesw]\\(\\)\\(\\)", "");
            text = text.replace("mub(m)", "ub(m)");
            text = text.replaceAll("l(u[nesw]\\(l\\))", "$1");
        } while (!text.equals(previous));
        return text;
    }

    static Pose moveForward(Pose pose) {
        int row = pose.row + (pose.heading % 2 == 0 ? pose.heading - 1 : 0);
        int column = pose.column + (pose.heading % 2 == 1 ? pose.heading - 2 : 0);
        if (row < 0 || row >= board.length || column < 0 || column >= board[0].length()) {
            return pose;
        }
        return board[row].charAt(column) == '#' ? pose : new Pose(row, column, pose.heading);
    }

    static boolean testCondition(char condition, Pose pose) {
        return condition == 'b' ? moveForward(pose) == pose : HEADINGS.charAt(pose.heading) == condition;
    }

    /** Either a text to continue with, or a memo key that awaits the current pose. */
    record Continuation(String text, Object key) {}

    static Object createKey(String text, Pose pose) {
        return new Key(text, pose);
    }

    static Pose runText(String text, Pose pose) {
        stack.clear();
        while (!text.isEmpty() || !stack.isEmpty()) {
            if (text.isEmpty()) {
                Continuation continuation = stack.pop();
                if (continuation.key != null) {
                    memo.put(continuation.key, pose);
                }
                text = continuation.text;
                continue;
            }
            Split split = splits.computeIfAbsent(text, Main::splitText);
            char command = text.charAt(0);
            boolean holds = (command == 'i' || command == 'u') && testCondition(text.charAt(1), pose);
            text = split.rest;
            if (command == 'm') {
                pose = moveForward(pose);
            } else if (command == 'l') {
                pose = new Pose(pose.row, pose.column, (pose.heading + 1) % 4);
            } else if (command == 'i') {
                if (!text.isEmpty()) {
                    stack.push(new Continuation(text, null));
                }
                text = holds ? split.first : split.second;
            } else if (!holds) {
                String source = command == 'u' ? split.second : procedures.get(command);
                Object key = createKey(command == 'u' ? source : split.first, pose);
                Pose cached = memo.putIfAbsent(key, INFINITE);
                if (cached == INFINITE) {
                    return INFINITE;
                }
                if (cached != null) {
                    pose = cached;
                    continue;
                }
                stack.push(new Continuation(text, key));
                text = source;
                if (command == 'u') {
                    stack.push(new Continuation(source, null));
                    text = split.first;
                }
            }
        }
        return pose;
    }

    public static void main(String[] arguments) {
        Scanner scanner = new Scanner(System.in);
        board = new String[scanner.nextInt()];
        scanner.nextInt();
        int procedureCount = scanner.nextInt();
        int runCount = scanner.nextInt();
        for (int row = 0; row < board.length; row++) {
            board[row] = scanner.next();
        }
        for (int index = 0; index < procedureCount; index++) {
            String line = scanner.next();
            procedures.put(line.charAt(0), simplifyText(line.substring(2)));
        }
        for (int run = 0; run < runCount; run++) {
            Pose pose = new Pose(scanner.nextInt() - 1, scanner.nextInt() - 1, HEADINGS.indexOf(scanner.next()));
            pose = runText(simplifyText(scanner.next()), pose);
            if (pose == INFINITE) {
                System.out.println("inf");
            } else {
                System.out.println((pose.row + 1) + " " + (pose.column + 1) + " " + HEADINGS.charAt(pose.heading));
            }
        }
    }
}
