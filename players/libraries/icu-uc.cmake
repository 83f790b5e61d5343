debian_source(icu)
# The rest of the file is about data and tools that are not used.
add_notice(ICU ${source}/LICENSE FROM "^.*property of their respective owners\\.\n")
# Only the bidirectional algorithm and what it refers to. Its tables are in these files, so ICU's
# data library is not needed.
set(files cmemory cstring ubidi ubidi_props ubidiln ubidiwrt uchar udataswp uinvchar ustring
          utf_impl utrie2)
list(TRANSFORM files REPLACE ".+" "source/common/\\0.cpp")
static_library(
  FILES ${files}
  HEADERS source/common
  DEFINE U_COMMON_IMPLEMENTATION
  OPTIONS -fno-exceptions -fno-rtti)
target_compile_definitions(lib_icu-uc PUBLIC U_STATIC_IMPLEMENTATION)
