/* Putting a set of outputs in place, all or none. Each earlier file is kept under a hidden name
 * until the last rename has succeeded, and runs in one folder take turns. */
#include "io/output/output.h"

#include <relief/io.h>

#include "base/memory.h"
#include "io/writing.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

enum { MOST_NAMED = 6, LARGEST_SIDECAR = 1 << 20 };

/* A change to one name. */
typedef struct step {
    const char *name;
    const relief_output *output; /* What takes the name; NULL removes the file. */
    char *backup;                /* The earlier file's other name; NULL if there is none. */
    bool backed_up, replaced;
} step;

typedef struct commit {
    relief_output *outputs;
    size_t count;
    relief_output *copies; /* Of sidecars, beside the targets of links. */
    size_t copy_count, copy_capacity;
    relief_stale_search stale;
    relief_lines leftovers; /* Those that go. */
    step *steps;
    size_t step_count, step_capacity;
    const relief_job *job;
    relief_error *error;
} commit;

/* Returns the descriptor that holds the lock, or -1 where the file system has no locks. The holder
 * removes the file, so one who waited for it has to start again. A lock on the folder itself would
 * never be granted under `flock FOLDER relief ...`. */
static int lock(const char *name)
{
    for (;;) {
        int descriptor = open(name, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, DEFFILEMODE);
        if (descriptor < 0)
            return -1;
        bool waited = flock(descriptor, LOCK_EX) == 0 || errno != EINTR;
        struct stat held;
        struct stat named;
        if (waited && fstat(descriptor, &held) == 0 && stat(name, &named) == 0 &&
            held.st_ino == named.st_ino)
            return descriptor;
        close(descriptor);
    }
}

static void unlock(const char *name, int descriptor)
{
    if (descriptor < 0)
        return;
    unlink(name);
    close(descriptor);
}

static bool is_sidecar_of(const relief_output *sidecar, const relief_output *data)
{
    size_t length = data->path ? strlen(data->path) : 0;
    return length > 0 && sidecar->path && strncmp(sidecar->path, data->path, length) == 0 &&
           strcmp(sidecar->path + length, RELIEF_SIDECAR_SUFFIX) == 0;
}

/* A raw file that is written through a link must read the same by either name. */
static bool copy_sidecar(commit *work, const relief_output *data, const relief_output *sidecar)
{
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%s" RELIEF_SIDECAR_SUFFIX, data->target);
    if (strcmp(data->path, data->target) == 0 || relief_path_same_output(name, sidecar->path))
        return true;
    if (!relief_job_reserve(work->job, &work->copies, &work->copy_capacity, work->copy_count + 1,
                            sizeof *work->copies, work->error))
        return false;
    relief_output *copy = &work->copies[work->copy_count++];
    if (!relief_output_open(copy, name, work->error))
        return false;
    char *text = relief_file_read(sidecar->temporary, LARGEST_SIDECAR, NULL, work->error);
    if (!text)
        return false;
    fputs(text, copy->stream);
    relief_free(text);
    return relief_output_close(copy, work->error);
}

static relief_output *output_at(const commit *work, size_t index)
{
    return index < work->count ? &work->outputs[index] : &work->copies[index - work->count];
}

static bool list_written(commit *work, const relief_lines *other_parts)
{
    for (size_t k = 1; k < work->count; k++)
        if (is_sidecar_of(&work->outputs[k], &work->outputs[k - 1]) &&
            !copy_sidecar(work, &work->outputs[k - 1], &work->outputs[k]))
            return false;
    relief_stale_search *stale = &work->stale;
    size_t total = work->count + work->copy_count;
    stale->written = relief_job_allocate(work->job, 2 * total + other_parts->count,
                                         sizeof *stale->written, work->error);
    if (!stale->written)
        return false;
    for (size_t k = 0; k < total; k++) {
        const relief_output *output = output_at(work, k);
        if (!output->path)
            continue;
        stale->written[stale->written_count++] = output->path;
        stale->written[stale->written_count++] = output->target;
    }
    for (size_t k = 0; k < other_parts->count; k++)
        stale->written[stale->written_count++] = other_parts->items[k];
    relief_stale_sort_written(stale);
    return true;
}

static bool find_leftovers(commit *work, const relief_lines *candidates)
{
    for (size_t k = 0; k < candidates->count; k++) {
        const char *name = candidates->items[k];
        relief_error obstacle;
        struct stat status;
        if (relief_stale_is_written(&work->stale, name))
            continue;
        if (!relief_check_replaceable(name, work->stale.guard, &status, &obstacle))
            relief_job_note(work->job, "%s; it is left from before, and is not of this set",
                            obstacle.message);
        else if (status.st_mode &&
                 !(relief_lines_add(&work->leftovers, work->error, "%s", name) &&
                   relief_stale_find(&work->stale, name, RELIEF_SUCCESSOR_NONE, work->error)))
            return false;
    }
    return true;
}

static bool find_stale(commit *work, const relief_output *output)
{
    relief_successor successor =
        output->unplaced ? RELIEF_SUCCESSOR_UNPLACED : RELIEF_SUCCESSOR_FILE;
    return relief_stale_find(&work->stale, output->path, successor, work->error) &&
           (strcmp(output->path, output->target) == 0 ||
            relief_stale_find(&work->stale, output->target, successor, work->error));
}

static bool add_step(commit *work, const char *name, const relief_output *output, bool exists)
{
    if (!relief_job_reserve(work->job, &work->steps, &work->step_capacity, work->step_count + 1,
                            sizeof *work->steps, work->error))
        return false;
    char *backup = NULL;
    if (exists && output && output->keep_as)
        backup = relief_format(work->error, "%s", output->keep_as);
    else if (exists)
        backup = relief_hidden_name(name, relief_path_extension(name), work->error);
    work->steps[work->step_count++] = (step){name, output, .backup = backup};
    return backup || !exists;
}

static bool add_removals(commit *work, const relief_lines *names)
{
    for (size_t k = 0; k < names->count; k++)
        if (!add_step(work, names->items[k], NULL, true))
            return false;
    return true;
}

/* Only root may give a file away, and others only to a group of their own. */
static void inherit(const char *path, const struct stat *earlier)
{
    mode_t mode = earlier->st_mode & ACCESSPERMS;
    if (chown(path, earlier->st_uid, earlier->st_gid) != 0 &&
        chown(path, (uid_t)-1, earlier->st_gid) != 0)
        mode &= ~(mode_t)S_IRWXG | (mode & S_IRWXO) << 3; /* Its new group gets no more than all. */
    chmod(path, mode);
}

/* The earlier file is looked at again, since the job may have been long. */
static bool add_replacement(commit *work, const relief_output *output)
{
    struct stat earlier;
    if (output->keep_as &&
        !relief_check_replaceable(output->keep_as, work->stale.guard, &earlier, work->error))
        return false;
    if (!relief_check_replaceable(output->path, work->stale.guard, &earlier, work->error))
        return false;
    if (earlier.st_mode)
        inherit(output->temporary, &earlier);
    return add_step(work, output->target, output, earlier.st_mode != 0);
}

/* Removals come first, so that no new file is ever seen beside an old sidecar. */
static bool plan(commit *work, const relief_commit_options *options)
{
    if (!list_written(work, &options->other_parts) || !find_leftovers(work, &options->leftovers))
        return false;
    size_t total = work->count + work->copy_count;
    for (size_t k = 0; k < total; k++)
        if (output_at(work, k)->path && !find_stale(work, output_at(work, k)))
            return false;
    if (!add_removals(work, &work->stale.found) || !add_removals(work, &work->leftovers))
        return false;
    for (size_t k = 0; k < total; k++)
        if (output_at(work, k)->path && !add_replacement(work, output_at(work, k)))
            return false;
    return true;
}

static bool keeps_earlier(const step *change)
{
    return change->output && change->output->keep_as;
}

/* A hard link keeps the earlier file in sight until the rename, where the file system has them. */
static bool take_step(step *change, bool last)
{
    if (change->backup && (!last || keeps_earlier(change))) {
        change->backed_up = (change->output && link(change->name, change->backup) == 0) ||
                            rename(change->name, change->backup) == 0;
        if (!change->backed_up && errno != ENOENT) /* Two outputs may have had one sidecar. */
            return false;
    }
    change->replaced = change->output && rename(change->output->temporary, change->name) == 0;
    return change->replaced || !change->output;
}

static void undo_step(step *change, relief_error *error)
{
    if (!change->backed_up && change->replaced)
        unlink(change->name);
    if (!change->backed_up || rename(change->backup, change->name) == 0)
        return;
    change->backed_up = false; /* So that it is not removed. */
    if (error)
        relief_fail(error, error->status, "%s; the earlier %s is now %s", error->message,
                    change->name, change->backup);
}

static bool take_steps(commit *work)
{
    size_t taken = 0;
    while (taken < work->step_count &&
           take_step(&work->steps[taken], taken == work->step_count - 1))
        taken++;
    bool done = taken == work->step_count;
    if (!done) {
        relief_fail_file(work->error, work->steps[taken].name);
        for (size_t k = taken + 1; k-- > 0;)
            undo_step(&work->steps[k], work->error);
    }
    for (size_t k = 0; k < work->step_count; k++)
        if (work->steps[k].backed_up && !(done && keeps_earlier(&work->steps[k])))
            unlink(work->steps[k].backup);
    return done;
}

static void tell_removed(const commit *work, const step *steps, size_t count, const char *reason)
{
    relief_guard guard = work->stale.guard;
    for (size_t k = 0; k < count; k++) {
        if (steps[k].backed_up && k < MOST_NAMED)
            relief_job_note(work->job, "removed %s, %s", steps[k].name, reason);
        if (steps[k].backed_up && guard.removed)
            guard.removed(guard.context, steps[k].name);
    }
    if (count > MOST_NAMED)
        relief_job_note(work->job, "removed %zu more such, as far as %s", count - MOST_NAMED,
                        steps[count - 1].name);
}

static void tell_kept(const commit *work)
{
    size_t count = 0;
    for (size_t k = 0; k < work->step_count; k++) {
        const step *change = &work->steps[k];
        if (change->backed_up && keeps_earlier(change) && count++ < MOST_NAMED)
            relief_job_note(work->job, "the earlier %s was not of this set, and is now %s",
                            change->name, change->backup);
    }
    if (count > MOST_NAMED)
        relief_job_note(work->job, "kept %zu more such in the same way", count - MOST_NAMED);
}

static bool put_in_place(commit *work, const relief_output *first,
                         const relief_commit_options *options)
{
    char lock_name[PATH_MAX];
    snprintf(lock_name, sizeof lock_name, "%.*s.relief-lock",
             relief_path_folder_length(first->target), first->target);
    int held = lock(lock_name);
    bool done = plan(work, options) && take_steps(work);
    unlock(lock_name, held);
    if (done) {
        size_t stale = work->stale.found.count;
        tell_removed(work, work->steps, stale, "which described an earlier file");
        tell_removed(work, work->steps + stale, work->leftovers.count, "left from an earlier run");
        tell_kept(work);
    }
    return done;
}

bool relief_output_commit(relief_output *outputs, size_t count, bool keep,
                          const relief_commit_options *options, const relief_job *job,
                          relief_error *error)
{
    relief_commit_options chosen = options ? *options : (relief_commit_options){0};
    commit work = {outputs, count, .stale.guard = chosen.guard, .job = job, .error = error};
    const relief_output *first = NULL;
    for (size_t k = 0; keep && k < count; k++) {
        keep = relief_output_close(&outputs[k], error);
        if (!first && outputs[k].path)
            first = &outputs[k];
    }
    if (keep && first)
        keep = relief_job_progress(job, "putting files in place", 1, error) &&
               put_in_place(&work, first, &chosen);
    for (size_t k = 0; k < count + work.copy_count; k++)
        relief_output_discard(output_at(&work, k));
    for (size_t k = 0; k < work.step_count; k++)
        relief_free(work.steps[k].backup);
    relief_free(work.steps);
    relief_free(work.copies);
    relief_free(work.stale.written);
    relief_lines_release(&work.stale.found);
    relief_lines_release(&work.leftovers);
    return keep;
}

bool relief_output_finish(relief_output *outputs, size_t count, bool keep, relief_error *error)
{
    return relief_output_commit(outputs, count, keep, NULL, NULL, error);
}
