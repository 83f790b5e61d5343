# Writes OUTPUT, the C file that defines what embedded.h declares, from the FILES under ROOT.
set(arrays "")
set(entries "")
foreach(path ${FILES})
  file(RELATIVE_PATH name ${ROOT} ${path})
  string(MAKE_C_IDENTIFIER "file_${name}" array)
  file(READ ${path} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(APPEND arrays "static const unsigned char ${array}[] = {${bytes}};\n")
  string(APPEND entries "    {\"${name}\", ${array}, sizeof ${array}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"script/embedded.h\"\n${arrays}"
     "const EmbeddedFile embedded_files[] = {\n${entries}    {0}};\n")
