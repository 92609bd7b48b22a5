const val LIMIT = 9

fun run(row: Int, column: Int): Int {
    var total = 0
    for (index in 0 until row) {
        if (index < LIMIT || total == 0xff) total += column
    }
    return total shl 1
}
