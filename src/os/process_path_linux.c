#include "os/process.h"

#include <sys/auxv.h>
#include <unistd.h>

/* The link stays readable even if the executable has been moved or replaced since it started. A
 * bare chroot has no /proc, and there the path that was given to exec must do. */
const char *process_executable(void) {
    static const char link[] = "/proc/self/exe";
    // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how getauxval gives a string
    return access(link, F_OK) == 0 ? link : (const char *)getauxval(AT_EXECFN);
}
