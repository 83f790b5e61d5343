find_libraries(GFX freetype2 harfbuzz icu-uc libunibreak expat libpng libjpeg libwebp
               libwebpdemux stb)
add_layer(PUBLIC core assets PRIVATE Libraries::SDL Libraries::GFX)

# These are two ways to do what gl/egl.h declares.
if(WIN32)
  set_source_files_properties(gl/egl.c PROPERTIES HEADER_FILE_ONLY ON)
else()
  set_source_files_properties(gl/hidden_window.c PROPERTIES HEADER_FILE_ONLY ON)
endif()

# Only the headers of OpenGL ES and EGL are needed: their libraries are loaded at run time.
find_headers(GLES glesv2 GLES3/gl3.h)
find_headers(EGL egl EGL/egl.h)
find_headers(QOI qoi qoi.h)
target_link_libraries(render PRIVATE Libraries::GLES Libraries::EGL Libraries::QOI)

file(GLOB shaders CONFIGURE_DEPENDS gl/*.vert gl/*.frag)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/glsl.c)
add_custom_command(
  OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} "-DFILES=${shaders}" "-DOUTPUT=${embedded}"
          -P ${CMAKE_CURRENT_SOURCE_DIR}/gl/embed.cmake
  DEPENDS ${shaders} gl/embed.cmake
  COMMENT "Embedding the shaders"
  VERBATIM)
target_sources(render PRIVATE ${embedded})

# Both are the building machine's, whatever the target.
find_program(HB_SUBSET hb-subset NO_CMAKE_FIND_ROOT_PATH REQUIRED)
find_file(DEJAVU_SANS DejaVuSans.ttf PATHS /usr/share/fonts /usr/local/share/fonts
          PATH_SUFFIXES truetype/dejavu truetype dejavu dejavu-sans-fonts TTF
          NO_CMAKE_FIND_ROOT_PATH REQUIRED)
set(font ${CMAKE_CURRENT_BINARY_DIR}/built_in_font.c)
add_custom_command(
  OUTPUT ${font}
  COMMAND ${CMAKE_COMMAND} "-DSUBSETTER=${HB_SUBSET}" "-DFONT=${DEJAVU_SANS}" "-DOUTPUT=${font}"
          -P ${CMAKE_CURRENT_SOURCE_DIR}/text/built_in_font.cmake
  DEPENDS ${DEJAVU_SANS} text/built_in_font.cmake
  COMMENT "Embedding the font"
  VERBATIM)
target_sources(render PRIVATE ${font})

# The font holds the text of its own licence.
file(STRINGS ${DEJAVU_SANS} licence NEWLINE_CONSUME REGEX "Permission is hereby granted")
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/font_licence.txt "${licence}\n")
add_notice("DejaVu Sans" ${CMAKE_CURRENT_BINARY_DIR}/font_licence.txt FROM "Fonts are .*")
