/* The probes that GCC, Clang and rustc call in a coverage build. They write to a table that karel
 * shares with us. A probe's cell follows from the address that it returns to.
 * It is valid C and C++. runner/src/coverage.rs says what the numbers mean.
 */
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>

struct karel_cell {
    uint32_t count, outcome_bits;
};

static struct karel_table {
    uint64_t work_limit, work, allocated;
    struct karel_cell cells[KAREL_CELLS];
} *karel_table;

/* Allocating this many bytes counts as much work as running one block. */
enum { KAREL_BYTES_PER_HIT = 64 };

/* The block that ran last, hashed to one bit. */
static uint32_t karel_previous = 1;

static void karel_map_table(void) {
    const int access = PROT_READ | PROT_WRITE;
    karel_table = (struct karel_table *)karel_call(__NR_mmap, 0, sizeof *karel_table, access, MAP_SHARED, KAREL_COVERAGE, 0);
}

/* The table is mapped once for all forks. */
#define KAREL_MAPS_TABLE

#define KAREL_CELL ((uint32_t)((uintptr_t)__builtin_return_address(0) >> 2) % KAREL_CELLS)

static inline void karel_charge(uint64_t work) {
    if ((karel_table->work += work) > karel_table->work_limit) karel_call(__NR_exit_group, 0, 0, 0, 0, 0, 0);
}

static inline void karel_compare(uint32_t index, int64_t left, int64_t right) {
    struct karel_cell *cell = &karel_table->cells[index];
    const int64_t smaller = left < right ? left : right;
    const uint64_t distance = left < right ? (uint64_t)right - left : (uint64_t)left - right;
    /* The distance's length in bits: exact up to 8, then by eights. */
    const int bits = distance ? 64 - __builtin_clzll(distance) : 0;
    const int magnitude = bits <= 8 ? bits : 8 + (bits - 1) / 8;
    cell->outcome_bits |= 1u << (left > right ? 16 + magnitude : magnitude);
    if (smaller > cell->count && smaller < (1 << 24)) cell->count = (uint32_t)smaller;
}

/* The C library allocates before the table is mapped. */
static inline void karel_allocate(size_t bytes) {
    if (!karel_table) return;
    karel_table->allocated += bytes;
    karel_charge(bytes / KAREL_BYTES_PER_HIT);
}

#ifdef __cplusplus
extern "C" {
#endif

void __sanitizer_cov_trace_pc(void) {
    const uint32_t index = KAREL_CELL;
    karel_table->cells[index].count++;
    karel_table->cells[index].outcome_bits |= karel_previous;
    karel_previous = 1u << (index * 0x9E3779B1u >> 27);
    karel_charge(1);
}

#define KAREL_COMPARISONS(bytes, type)                                                                    \
    void __sanitizer_cov_trace_cmp##bytes(type left, type right) { karel_compare(KAREL_CELL, left, right); } \
    void __sanitizer_cov_trace_const_cmp##bytes(type left, type right) { karel_compare(KAREL_CELL, left, right); }

KAREL_COMPARISONS(1, uint8_t)
KAREL_COMPARISONS(2, int16_t)
KAREL_COMPARISONS(4, int32_t)
KAREL_COMPARISONS(8, int64_t)

/* Blocks tell all that these would. */
void __sanitizer_cov_trace_cmpf(void) {}
void __sanitizer_cov_trace_cmpd(void) {}
void __sanitizer_cov_trace_switch(void) {}

void *__real_malloc(size_t bytes);
void *__real_realloc(void *block, size_t bytes);

void *__wrap_malloc(size_t bytes) {
    karel_allocate(bytes);
    return __real_malloc(bytes);
}

void *__wrap_realloc(void *block, size_t bytes) {
    karel_allocate(bytes);
    return __real_realloc(block, bytes);
}

#ifdef __cplusplus
}
#endif
