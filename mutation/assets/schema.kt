/** The runtime of a mutant schema. mutation/src/schema.rs has the protocol. */
object KarelSchema {
    private val fields = java.io.RandomAccessFile(System.getenv("KAREL_SELECTOR"), "r").use { it.readLine() }.split(" ")
    private val mutant = fields[0].toInt()
    private var fuel = fields[1].toLong()
    private val counts = IntArray(3 * @site_count)

    private fun report(probe: Int) {
        if (Integer.bitCount(++counts[probe]) == 1) System.err.print("\u001e$probe\n")
    }

    fun enter(site: Int): Int {
        if (--fuel < 0) System.exit(121)
        if (mutant < 0) report(3 * site)
        return mutant
    }

    fun branch(site: Int, outcome: Boolean): Boolean {
        if (mutant < 0) report(3 * site + if (outcome) 2 else 1)
        return outcome
    }
}
