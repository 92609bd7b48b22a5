// A correct solution, which memoizes every call and loop.
import kotlin.system.exitProcess

const val UNKNOWN = -2
const val INFINITE = -1

data class Command(val kind: Char, val condition: Char = ' ', val body: List<Command> = listOf(), val other: List<Command> = listOf()) {
    val memo = HashMap<Int, Int>()
}

var board = listOf<String>()
val procedures = HashMap<Char, Command>()

fun parse(text: CharIterator): List<Command> {
    val commands = ArrayList<Command>()
    while (text.hasNext()) {
        val kind = text.next()
        commands += when (kind) {
            ')' -> break
            'i' -> Command(kind, text.next(), parseBlock(text), parseBlock(text))
            'u' -> Command(kind, text.next(), parseBlock(text))
            else -> Command(kind)
        }
    }
    return commands
}

fun parseBlock(text: CharIterator): List<Command> {
    text.next()
    return parse(text)
}

fun moveForward(pose: Int): Int {
    val next = pose + 4 * intArrayOf(-64, -1, 64, 1)[pose % 4]
    val cell = board.getOrNull(next / 256 - 1)?.getOrNull(next / 4 % 64 - 1)
    return if (cell == '.') next else pose
}

fun holds(condition: Char, pose: Int) = if (condition == 'b') moveForward(pose) == pose else "nwse"[pose % 4] == condition

fun executeAll(commands: List<Command>, start: Int): Int {
    var pose = start
    for (command in commands) {
        pose = execute(procedures[command.kind] ?: command, pose)
        if (pose == INFINITE) break
    }
    return pose
}

fun execute(command: Command, pose: Int): Int {
    when (command.kind) {
        'm' -> return moveForward(pose)
        'l' -> return pose / 4 * 4 + (pose + 1) % 4
        'i' -> return executeAll(if (holds(command.condition, pose)) command.body else command.other, pose)
    }
    if (command.kind == 'u' && holds(command.condition, pose)) return pose
    val known = command.memo.putIfAbsent(pose, INFINITE) ?: UNKNOWN
    if (known != UNKNOWN) return known
    var result = executeAll(command.body, pose)
    if (command.kind == 'u' && result != INFINITE) result = execute(command, result)
    command.memo[pose] = result
    return result
}

fun solve() {
    val (rowCount, _, procedureCount, runCount) = readln().split(' ').map { it.toInt() }
    board = List(rowCount) { readln() }
    repeat(procedureCount) {
        val line = readln()
        procedures[line[0]] = Command('=', body = parse(line.drop(2).iterator()))
    }
    repeat(runCount) {
        val (row, column, heading) = readln().split(' ')
        val pose = executeAll(parse(readln().iterator()), row.toInt() * 256 + column.toInt() * 4 + "nwse".indexOf(heading))
        println(if (pose == INFINITE) "inf" else "${pose / 256} ${pose / 4 % 64} ${"nwse"[pose % 4]}")
    }
    exitProcess(0)
}

fun main() = Thread(null, ::solve, "solver", 1L shl 29).start()
