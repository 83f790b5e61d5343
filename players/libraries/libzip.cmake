debian_source(libzip)
add_notice(libzip ${source}/LICENSE)
set(libzip_VERSION 1.7.3)
set(libzip_VERSION_MAJOR 1)
set(libzip_VERSION_MINOR 7)
set(libzip_VERSION_PATCH 3)
set(ZIP_STATIC ON)
set(ZIP_NULLABLE_DEFINES "#define _Nullable\n#define _Nonnull")
set(LIBZIP_TYPES_INCLUDE "#include <inttypes.h>")
foreach(bits 8 16 32 64)
  set(ZIP_INT${bits}_T int${bits}_t)
  set(ZIP_UINT${bits}_T uint${bits}_t)
endforeach()
foreach(feature FILENO FSEEKO FTELLO SNPRINTF STRCASECMP STRDUP STRTOLL STRTOULL STDBOOL_H STRINGS_H
                UNISTD_H)
  set(HAVE_${feature} ON)
endforeach()
set(SIZEOF_OFF_T 8)
set(SIZEOF_SIZE_T ${CMAKE_SIZEOF_VOID_P})
configure_file(${source}/cmake-zipconf.h.in ${generated}/zipconf.h)
configure_file(${source}/cmake-config.h.in ${generated}/config.h)

# The texts of libzip's errors are comments in zip.h, such as /* S Read error */. The letter tells
# whose code of error comes with it: nobody's, the system's or zlib's.
file(STRINGS ${source}/lib/zip.h errors REGEX "^#define ZIP_ER_")
list(TRANSFORM errors REPLACE ".*/\\* [NSZ] (.*) \\*/" "\"\\1\"," OUTPUT_VARIABLE texts)
list(TRANSFORM errors REPLACE ".*/\\* ([NSZ]) .*" "\\1," OUTPUT_VARIABLE kinds)
string(JOIN " " texts ${texts})
string(JOIN " " kinds ${kinds})
generate_file(errors.c "#include \"zipint.h\"
enum { N = ZIP_ET_NONE, S = ZIP_ET_SYS, Z = ZIP_ET_ZLIB };
const char *const _zip_err_str[] = {${texts}};
const int _zip_err_type[] = {${kinds}};
const int _zip_nerr_str = sizeof _zip_err_type / sizeof *_zip_err_type;
")

if(WIN32)
  set(other_systems "mkstempm|stdio_named|unix|uwp")
else()
  set(other_systems "win32|uwp")
endif()
static_library(
  FILES lib/*.c ${generated}/errors.c
  EXCEPT "/zip_[a-z_]*(bzip2|xz|crypto|aes|${other_systems})[a-z0-9_]*\\.c$"
  HEADERS lib
  DEFINE HAVE_CONFIG_H HAVE_STRINGS_H= _FILE_OFFSET_BITS=64
  USES zlib)
