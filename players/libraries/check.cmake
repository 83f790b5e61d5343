# Only for running the unit tests on ARM64. It is in no player.
debian_source(check)
set(CHECK_MAJOR_VERSION 0)
set(CHECK_MINOR_VERSION 15)
set(CHECK_MICRO_VERSION 2)
set(HAVE_FORK 1)
set(ENABLE_SUBUNIT 0)
configure_file(${source}/src/check.h.in ${generated}/check.h @ONLY)
generate_file(check_stdint.h "#include <stdint.h>\n")
generate_file(config.h "/* Its settings are given below, as macros. */\n")
set(features DECL_ALARM DECL_LOCALTIME_R DECL_STRDUP DECL_STRSIGNAL FORK GETLINE GETPID GETTIMEOFDAY
             LIBRT MALLOC MKSTEMP PTHREAD REALLOC SIGACTION SNPRINTF STDARG_H STDINT_H SYS_TIME_H
             SYS_WAIT_H UNISTD_H VSNPRINTF)
list(TRANSFORM features PREPEND HAVE_)
static_library(FILES src/*.c INCLUDE . DEFINE ${features} _GNU_SOURCE)
target_link_libraries(lib_check PUBLIC rt pthread m)
