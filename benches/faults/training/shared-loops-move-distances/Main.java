import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Scanner;

/** Compiles to a graph of steps, shares equal loops and memoizes procedures and loops by pose. */
public class Main {
    static final String HEADINGS = "nwse";
    static final int[] DR = {-1, 0, 1, 0};
    static final int[] DC = {0, -1, 0, 1};
    static final short UNKNOWN = -1;
    static final short PENDING = -2;
    static final int MIXED = -1;
    static final int PROGRAM = 26;

    enum Kind { WALK, LEFT, TEST, CALL }

    static final class Step {
        final int id = steps.size();
        final Kind kind;
        final int arg;
        final Step next;
        Step other;

        Step(Kind kind, int arg, Step next) {
            this.kind = kind;
            this.arg = arg;
            this.next = next;
            steps.add(this);
        }
    }

    /** A procedure, a loop or the run's program. */
    static final class Unit {
        final int id = units.size();
        final short[] memo = new short[poses];
        Step entry;

        Unit() {
            Arrays.fill(memo, UNKNOWN);
            units.add(this);
        }
    }

    static final List<Step> steps = new ArrayList<>();
    static final List<Unit> units = new ArrayList<>();
    static final Map<Object, Unit> loops = new HashMap<>();
    static final String[] sources = new String[26];
    static final Integer[] distances = new Integer[26];
    static int rows, cols, poses;
    static int[] room;
    static int[] stack = new int[1024];

    /** How far a procedure walks if it does nothing else, or MIXED. */
    static int distance(int name) {
        if (distances[name] != null) return distances[name];
        distances[name] = MIXED;
        int total = 0;
        for (char command : sources[name].toCharArray()) {
            int part = command == 'm' ? 1 : Character.isUpperCase(command) ? distance(command - 'A') : MIXED;
            if (part < 0) return MIXED;
            total += part;
        }
        distances[name] = Math.min(total, 40);
        return distances[name];
    }

    static int closing(String text, int open) {
        int depth = 0;
        for (int at = open; ; at++) {
            if (text.charAt(at) == '(') depth++;
            if (text.charAt(at) == ')' && --depth == 0) return at;
        }
    }

    static Step walk(int cells, Step next) {
        if (next != null && next.kind == Kind.WALK) return new Step(Kind.WALK, cells + next.arg, next.next);
        return new Step(Kind.WALK, cells, next);
    }

    static Step test(char condition, Step yes, Step no) {
        if (yes != null && yes.kind == Kind.TEST && yes.arg == condition) yes = yes.next;
        if (no != null && no.kind == Kind.TEST && no.arg == condition) no = no.other;
        Step step = new Step(Kind.TEST, condition, yes);
        step.other = no;
        return step;
    }

    static Unit loop(char condition, String body) {
        Object key = condition + body;
        Unit unit = loops.get(key);
        if (unit == null) {
            unit = new Unit();
            unit.entry = test(condition, null, compile(body, new Step(Kind.CALL, unit.id, null)));
            loops.put(key, unit);
        }
        return unit;
    }

    static Step compile(String text, Step next) {
        if (text.isEmpty()) return next;
        char command = text.charAt(0);
        if (command == 'u' || command == 'i') {
            int middle = closing(text, 2);
            int end = command == 'u' ? middle : closing(text, middle + 1);
            Step rest = compile(text.substring(end + 1), next);
            String first = text.substring(3, middle);
            if (command == 'u') return new Step(Kind.CALL, loop(text.charAt(1), first).id, rest);
            return test(text.charAt(1), compile(first, rest), compile(text.substring(middle + 2, end), rest));
        }
        Step rest = compile(text.substring(1), next);
        if (command == 'l') return new Step(Kind.LEFT, 0, rest);
        int cells = command == 'm' ? 1 : distance(command - 'A');
        return cells < 0 ? new Step(Kind.CALL, command - 'A', rest) : walk(cells, rest);
    }

    static int run(int pose) {
        int[] stride = {-4 * cols, -4, 4 * cols, 4};
        int top = 0;
        Step step = new Step(Kind.CALL, PROGRAM, null);
        while (step != null || top > 0) {
            if (step == null) {
                int frame = stack[--top];
                Step caller = steps.get(frame / poses);
                units.get(caller.arg).memo[frame % poses] = (short) pose;
                step = caller.next;
            } else if (step.kind == Kind.WALK) {
                pose += Math.min(step.arg, room[pose]) * stride[pose & 3];
                step = step.next;
            } else if (step.kind == Kind.LEFT) {
                pose = pose & ~3 | (pose + 1) & 3;
                step = step.next;
            } else if (step.kind == Kind.TEST) {
                boolean holds = step.arg == 'b' ? room[pose] == 0 : step.arg == HEADINGS.charAt(pose & 3);
                step = holds ? step.next : step.other;
            } else {
                Unit unit = units.get(step.arg);
                if (unit.memo[pose] == PENDING) return PENDING;
                if (unit.memo[pose] == UNKNOWN) {
                    unit.memo[pose] = PENDING;
                    if (top == stack.length) stack = Arrays.copyOf(stack, 2 * top);
                    stack[top++] = step.id * poses + pose;
                    step = unit.entry;
                } else {
                    pose = unit.memo[pose];
                    step = step.next;
                }
            }
        }
        return pose;
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        rows = in.nextInt();
        cols = in.nextInt();
        int procedures = in.nextInt();
        int runs = in.nextInt();
        String[] grid = new String[rows];
        for (int r = 0; r < rows; r++) grid[r] = in.next();
        poses = rows * cols * 4;
        room = new int[poses];
        for (int pose = 0; pose < poses; pose++) {
            int r = pose / 4 / cols + DR[pose & 3];
            int c = pose / 4 % cols + DC[pose & 3];
            while (r >= 0 && r < rows && c >= 0 && c < cols && grid[r].charAt(c) == '.') {
                room[pose]++;
                r += DR[pose & 3];
                c += DC[pose & 3];
            }
        }
        while (units.size() <= PROGRAM) new Unit();
        for (int k = 0; k < procedures; k++) {
            String line = in.next();
            sources[line.charAt(0) - 'A'] = line.substring(2);
        }
        for (int name = 0; name < 26; name++) {
            if (sources[name] != null) units.get(name).entry = compile(sources[name], null);
        }
        Unit program = units.get(PROGRAM);
        while (runs-- > 0) {
            int cell = (in.nextInt() - 1) * cols + in.nextInt() - 1;
            int start = cell * 4 + HEADINGS.indexOf(in.next());
            program.entry = compile(in.next(), null);
            Arrays.fill(program.memo, UNKNOWN);
            int pose = run(start);
            if (pose == PENDING) System.out.println("inf");
            else System.out.println((pose / 4 / cols + 1) + " " + (pose / 4 % cols + 1) + " " + HEADINGS.charAt(pose & 3));
        }
    }
}
