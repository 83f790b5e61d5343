/* The threads that share a step's work. There is one set for the whole process. They are started
 * when first needed, spin briefly between jobs, and then sleep. Only one thread may call these
 * functions. If a thread cannot be started, the others do its share. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define WORKER_LIMIT 64

/* `worker` is below WORKER_LIMIT, and no two tasks that run at once have the same. A task must not
 * allocate from an arena, and its result must not depend on `worker`. */
typedef void WorkerTask(void *context, uint32_t index, int worker);

/* Sets the number of threads, counting the caller's. 0 chooses one for each core, up to 8. */
void workers_set_count(int count);

/* Runs `task` for each index below `count`, and returns when all are done. Unless `shared`, the
 * caller runs them all. Each thread begins with the same range of indices in every call, so data
 * that the tasks keep tends to stay in that core's cache. */
void workers_run(WorkerTask *task, void *context, uint32_t count, bool shared);

/* How many threads `workers_run` uses. Each begins with an equal run of the tasks. */
int workers_count(bool shared);
