/* Standard output and standard error on Windows. Only entry_windows.c uses this. */
#pragma once

#include <stdbool.h>

/* Makes both streams carry bytes unchanged to a file or a pipe, and UTF-8 to a console. A program
 * that has no console of its own, as a packed game has not, uses that of its parent. */
void console_open(void);

/* Waits until all output has arrived. If `failed`, and no console will remain to show what was
 * written to standard error, it shows the end of that in a message box. */
void console_close(bool failed);
