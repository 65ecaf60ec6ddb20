/* GDAL follows names inside files to servers and databases, in more ways than can be listed and
 * checked. So it runs on a thread whose system calls the kernel filters, which also leaves a host
 * program's own use of GDAL as it was. */
#include "gdal_plugin.h"

#include "base/c_locale.h"
#include "base/memory.h"

#include <cpl_conv.h>
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

static _Thread_local bool enforced;

#define DENY(call)                                                                                 \
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),                                               \
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES)

static bool filter_system_calls(void)
{
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        DENY(SYS_socket),
        DENY(SYS_connect),
        DENY(SYS_execve),
        DENY(SYS_execveat),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog program = {RELIEF_COUNT_OF(rules), rules};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

bool offline_is_enforced(void)
{
    return enforced;
}

/* These win over the environment and GDAL's configuration files. */
static void configure(void)
{
    static const char *const settings[][2] = {
        {"GDAL_VRT_ENABLE_PYTHON", "NO"},         {"CPL_VSIL_CURL_ALLOWED_FILENAME", "none"},
        {"CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO"}, {"GDAL_ERROR_ON_LIBJPEG_WARNING", "YES"},
        {"GTIFF_REPORT_COMPD_CS", "YES"},         {"GDAL_NUM_THREADS", "1"},
    };
    for (size_t k = 0; k < RELIEF_COUNT_OF(settings); k++)
        CPLSetThreadLocalConfigOption(settings[k][0], settings[k][1]);
}

struct offline {
    pthread_t thread;
    sem_t asked, answered;
    bool (*work)(void *context); /* NULL ends the thread. */
    void *context;
    bool done;
};

static void wait_for(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0 && errno == EINTR)
        continue;
}

static void *serve(void *context)
{
    offline *self = context;
    enforced = filter_system_calls();
    locale_t locale = relief_c_locale_enter();
    CPLPushErrorHandler(CPLQuietErrorHandler);
    configure();
    for (wait_for(&self->asked); self->work; wait_for(&self->asked)) {
        CPLErrorReset();
        self->done = self->work(self->context);
        sem_post(&self->answered);
    }
    CPLPopErrorHandler();
    relief_c_locale_leave(locale);
    return NULL;
}

offline *offline_start(relief_error *error)
{
    offline *self = relief_allocate_zeroed(1, sizeof *self, error);
    if (!self)
        return NULL;
    sem_init(&self->asked, 0, 0);
    sem_init(&self->answered, 0, 0);
    if (pthread_create(&self->thread, NULL, serve, self) == 0)
        return self;
    relief_fail(error, RELIEF_ERROR_MEMORY, "not enough memory for a thread");
    free(self);
    return NULL;
}

bool offline_call(offline *thread, bool (*work)(void *context), void *context)
{
    thread->work = work;
    thread->context = context;
    sem_post(&thread->asked);
    wait_for(&thread->answered);
    return thread->done;
}

void offline_stop(offline *thread)
{
    if (!thread)
        return;
    thread->work = NULL;
    sem_post(&thread->asked);
    pthread_join(thread->thread, NULL);
    sem_destroy(&thread->asked);
    sem_destroy(&thread->answered);
    free(thread);
}

bool fail_with_gdal(relief_error *error, const char *otherwise)
{
    const char *message = CPLGetLastErrorMsg();
    relief_fail(error,
                CPLGetLastErrorNo() == CPLE_OutOfMemory ? RELIEF_ERROR_MEMORY : RELIEF_ERROR_DATA,
                "%s%s%s", otherwise, *message ? ": " : "", message);
    for (char *letter = error ? error->message : NULL; letter && *letter; letter++)
        if ((unsigned char)*letter < ' ')
            *letter = ' ';
    return false;
}
