/* The runtime of a mutant schema, in C and C++. mutation/src/schema.rs has the protocol. */
#ifndef KAREL_SCHEMA
#define KAREL_SCHEMA
#include <stdio.h>
#include <stdlib.h>
static int karel_mutant;
static long long karel_fuel;
static unsigned karel_counts[3 * @site_count + 1];
__attribute__((constructor(101))) static void karel_select(void) {
    FILE *file = fopen(getenv("KAREL_SELECTOR"), "r");
    if (!file || fscanf(file, "%d %lld", &karel_mutant, &karel_fuel) != 2) _Exit(2);
    fclose(file);
}
static void karel_report(int probe) {
    const unsigned count = ++karel_counts[probe];
    if (!(count & (count - 1))) fprintf(stderr, "\036%d\n", probe);
}
static int karel_enter(int site) {
    if (--karel_fuel < 0) _Exit(121);
    if (karel_mutant < 0) karel_report(3 * site);
    return karel_mutant;
}
static int karel_branch(int site, int outcome) {
    if (karel_mutant < 0) karel_report(3 * site + 1 + outcome);
    return outcome;
}
#endif
