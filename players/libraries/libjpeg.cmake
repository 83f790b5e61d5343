debian_source(libjpeg-turbo)
add_notice("libjpeg-turbo. This software is based in part on the work of the Independent JPEG Group."
           ${source}/README.ijg FROM "The authors make NO WARRANTY.*assumed by the product vendor\\.\n")
add_notice(libjpeg-turbo ${source}/LICENSE.md)
set(JPEG_LIB_VERSION 62)
set(VERSION 2.1.5)
set(LIBJPEG_TURBO_VERSION_NUMBER 2001005)
set(BITS_IN_JSAMPLE 8)
set(D_ARITH_CODING_SUPPORTED ON)
set(MEM_SRCDST_SUPPORTED ON)
set(INLINE __inline__)
set(SIZE_T ${CMAKE_SIZEOF_VOID_P})
configure_file(${source}/jconfig.h.in ${generated}/jconfig.h)
configure_file(${source}/jconfigint.h.in ${generated}/jconfigint.h)
configure_file(${source}/jversion.h.in ${generated}/jversion.h)
# Only the decoder. The files that are left out are included by others, or are tools.
static_library(
  FILES jd*.c jidct*.c jaricom.c jcomapi.c jerror.c jmemmgr.c jmemnobs.c jquant?.c jsimd_none.c jutils.c
  EXCEPT "(ext|565|-tj|jdatadst|jdtrans)\\.c$"
  HEADERS .
  DEFINE NO_GETENV NO_PUTENV)
