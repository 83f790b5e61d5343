# Writes OUTPUT, the C file that defines what glsl.h declares. Each of the FILES becomes a string:
# quad.vert is GLSL_QUAD_VERT.
set(code "#include \"render/gl/glsl.h\"\n")
foreach(path ${FILES})
  get_filename_component(name ${path} NAME)
  string(MAKE_C_IDENTIFIER "GLSL_${name}" name)
  string(TOUPPER ${name} name)
  file(READ ${path} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(APPEND code "const char ${name}[] = {${bytes}0};\n")
endforeach()
file(WRITE ${OUTPUT} "${code}")
