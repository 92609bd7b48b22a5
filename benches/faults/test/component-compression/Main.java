import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

public class Main {
    static final String HEADINGS = "nesw";
    static final int[] OFFSETS = {-42, 1, 42, -1};
    static final int INFINITE = -1;
    static final boolean[] free = new boolean[42 * 42];
    static final Component[] owners = new Component[42 * 42];
    static final int[] localIndex = new int[42 * 42];
    static final Node[] procedures = new Node[26];
    static int tableCount = 26;

    /** A connected set of free cells, numbered densely, with its own memo tables. */
    static final class Component {
        final List<Integer> cells = new ArrayList<>();
        final int[] forward;
        final short[][] tables = new short[26 + 36 * 25][];

        Component(int start) {
            addCell(start);
            for (int head = 0; head < cells.size(); head++) {
                for (int offset : OFFSETS) {
                    int neighbor = cells.get(head) + offset;
                    if (free[neighbor] && owners[neighbor] == null) {
                        addCell(neighbor);
                    }
                }
            }
            forward = new int[cells.size() * 4];
            for (int pose = 0; pose < forward.length; pose++) {
                int neighbor = cells.get(pose / 4) + OFFSETS[pose % 4];
                forward[pose] = free[neighbor] ? localIndex[neighbor] * 4 + pose % 4 : pose;
            }
        }

        void addCell(int cell) {
            owners[cell] = this;
            localIndex[cell] = cells.size();
            cells.add(cell);
        }

        short[] getTable(int index) {
            if (tables[index] == null) {
                tables[index] = new short[forward.length];
                Arrays.fill(tables[index], Short.MIN_VALUE);
            }
            return tables[index];
        }

        boolean testCondition(char condition, int pose) {
            return condition == 'b' ? forward[pose] == pose : HEADINGS.charAt(pose % 4) == condition;
        }

        int runLoop(Node loop, int pose) {
            if (pose == INFINITE || testCondition(loop.condition, pose)) {
                return pose;
            }
            if (!loop.mayTurn) {
                if (loop.condition != 'b') {
                    return INFINITE;
                }
            }
            short[] table = getTable(loop.table);
            if (table[pose] == Short.MIN_VALUE) {
                table[pose] = INFINITE;
                table[pose] = (short) runLoop(loop, runNodes(loop.first, pose));
            }
            return table[pose];
        }

        int runNodes(Node node, int pose) {
            for (; node != null && pose != INFINITE; node = node.next) {
                if (node.kind == 'm') {
                    pose = forward[pose];
                } else if (node.kind == 'l') {
                    pose = pose / 4 * 4 + (pose + 3) % 4;
                } else if (node.kind == 'i') {
                    pose = runNodes(testCondition(node.condition, pose) ? node.first : node.second, pose);
                } else if (node.kind == 'u') {
                    if (cells.size() > 1 || node.condition != 'b') {
                        pose = runLoop(node, pose);
                    }
                } else {
                    short[] table = getTable(node.table);
                    if (table[pose] == Short.MIN_VALUE) {
                        table[pose] = INFINITE;
                        table[pose] = (short) runNodes(procedures[node.table], pose);
                    }
                    pose = table[pose];
                }
            }
            return pose;
        }
    }

    static final class Node {
        char kind;
        char condition;
        int table;
        boolean mayTurn;
        Node first;
        Node second;
        Node next;
    }

    static int cursor;

    static boolean containsTurn(Node node) {
        return node != null && (node.mayTurn || containsTurn(node.next));
    }

    static Node parseNodes(String text) {
        if (cursor >= text.length() || text.charAt(cursor) == ')') {
            cursor++;
            return null;
        }
        Node node = new Node();
        node.kind = text.charAt(cursor++);
        node.mayTurn = node.kind == 'l';
        if (node.kind == 'i' || node.kind == 'u') {
            node.condition = text.charAt(cursor);
            cursor += 2;
            node.first = parseNodes(text);
            node.mayTurn = containsTurn(node.first);
        }
        if (node.kind == 'i') {
            cursor++;
            node.second = parseNodes(text);
            node.mayTurn |= containsTurn(node.second);
        } else if (node.kind == 'u') {
            node.table = tableCount++;
        } else if (node.kind <= 'Z') {
            node.table = node.kind - 'A';
            node.mayTurn = true;
        }
        node.next = parseNodes(text);
        return node;
    }

    static void solveInput(List<String> lines) {
        int[] header = Arrays.stream(lines.remove(0).split(" ")).mapToInt(Integer::parseInt).toArray();
        for (int row = 1; row <= header[0]; row++) {
            String line = lines.remove(0);
            for (int column = 1; column <= header[1]; column++) {
                free[row * 42 + column] = line.charAt(column - 1) == '.';
            }
        }
        for (int index = 0; index < header[2]; index++) {
            String line = lines.remove(0);
            cursor = 2;
            procedures[line.charAt(0) - 'A'] = parseNodes(line);
        }
        Component component = null;
        for (int run = 0; run < header[3]; run++) {
            String[] fields = lines.remove(0).split(" ");
            int cell = Integer.parseInt(fields[0]) * 42 + Integer.parseInt(fields[1]);
            if (owners[cell] == null) {
                component = new Component(cell);
            }
            component = owners[cell];
            cursor = 0;
            Node program = parseNodes(lines.remove(0));
            int pose = component.runNodes(program, localIndex[cell] * 4 + HEADINGS.indexOf(fields[2]));
            if (pose == INFINITE) {
                System.out.println("inf");
            } else {
                cell = component.cells.get(pose / 4);
                System.out.println(cell / 42 + " " + cell % 42 + " " + HEADINGS.charAt(pose % 4));
            }
        }
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        BufferedReader reader = new BufferedReader(new InputStreamReader(System.in));
        List<String> lines = new ArrayList<>(reader.lines().toList());
        Thread solver = new Thread(null, () -> solveInput(lines), "solver", 1L << 30);
        solver.start();
        solver.join();
    }
}
