/* Linked into native solutions, so that a search need not load the program again for each case.
 *
 * Before any of the solution's code or constructors run, this forks once for each request. Every
 * child goes on to run the untouched program. Started as an ordinary process, it does nothing.
 * It is valid C and C++. runner/src/os/linux/server.rs has the protocol.
 */
#include <errno.h>
#include <linux/prctl.h>
#include <linux/sched.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>

/* The C library keeps its thread's number here, and a fork has to update it. */
static long karel_fork(int *thread_number) {
    const long flags = SIGCHLD | (thread_number ? CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID : 0);
    /* Processors differ on whether that address is the fourth argument or the fifth. */
    return karel_call(__NR_clone, flags, 0, 0, (long)thread_number, (long)thread_number, 0);
}

static void karel_serve(void) {
    long long reply[5] = {0, 0, 0, 1, -1};
    int *thread_number = 0;
    char request;
    if (karel_call(__NR_write, KAREL_REPLY, (long)reply, sizeof reply, 0, 0, 0) < 0) return;
#ifdef KAREL_FINDS_STACK
    karel_find_stack();
#endif
#ifdef KAREL_MAPS_TABLE
    karel_map_table();
#endif
    karel_call(__NR_prctl, PR_GET_TID_ADDRESS, (long)&thread_number, 0, 0, 0, 0);
    while (karel_call(__NR_read, KAREL_REQUEST, (long)&request, 1, 0, 0, 0) == 1) {
        int status;
        struct rusage usage;
        const long child = karel_fork(thread_number);
        if (child == 0) {
            karel_call(__NR_close, KAREL_REQUEST, 0, 0, 0, 0, 0);
            karel_call(__NR_close, KAREL_REPLY, 0, 0, 0, 0, 0);
            return;
        }
        if (child < 0 || karel_call(__NR_wait4, child, (long)&status, 0, (long)&usage, 0, 0) < 0) break;
        reply[0] = status;
        reply[1] = (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000000LL + usage.ru_utime.tv_usec + usage.ru_stime.tv_usec;
        reply[2] = usage.ru_maxrss;
        /* Whatever the execution left behind is our child now, and goes only with us. */
        reply[3] = karel_call(__NR_wait4, -1, 0, WNOHANG, 0, 0, 0) == -ECHILD;
        karel_call(__NR_write, KAREL_REPLY, (long)reply, sizeof reply, 0, 0, 0);
    }
    karel_call(__NR_exit_group, 1, 0, 0, 0, 0, 0);
}

__attribute__((section(".preinit_array"), used)) static void (*karel_serve_hook)(void) = karel_serve;
