debian_source(expat)
add_notice(Expat ${source}/COPYING)
# A game's own files need no secret salt for the parser's hash tables.
generate_file(expat_config.h "
#define BYTEORDER 1234
#define XML_CONTEXT_BYTES 1024
#define XML_DTD 1
#define XML_GE 1
#define XML_NS 1
#define XML_POOR_ENTROPY 1
")
static_library(FILES expat/lib/xmlparse.c expat/lib/xmlrole.c expat/lib/xmltok.c HEADERS expat/lib)
target_compile_definitions(lib_expat PUBLIC XML_STATIC)
