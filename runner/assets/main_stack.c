/* At each start, Rust asks where the main thread's stack is, and the C library reads /proc to tell.
 * That takes a fifth of a small execution. So the server asks once, and its forks get that answer.
 */
#include <pthread.h>

static pthread_t karel_main_thread;
static void *karel_stack_end;
static size_t karel_stack_bytes;

int __real_pthread_getattr_np(pthread_t thread, pthread_attr_t *attributes);

#define KAREL_FINDS_STACK

static void karel_find_stack(void) {
    pthread_attr_t attributes;
    karel_main_thread = pthread_self();
    if (__real_pthread_getattr_np(karel_main_thread, &attributes) != 0) return;
    pthread_attr_getstack(&attributes, &karel_stack_end, &karel_stack_bytes);
    pthread_attr_destroy(&attributes);
}

int __wrap_pthread_getattr_np(pthread_t thread, pthread_attr_t *attributes) {
    if (!karel_stack_end || !pthread_equal(thread, karel_main_thread)) return __real_pthread_getattr_np(thread, attributes);
    pthread_attr_init(attributes);
    return pthread_attr_setstack(attributes, karel_stack_end, karel_stack_bytes);
}
