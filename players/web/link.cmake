# Links the target `runtime` as the web player: player.js and player.wasm, beside index.html.
set(web ${CMAKE_CURRENT_LIST_DIR})
set(scripts status events canvas keyboard typing pointer pads sound saves frames game)
list(TRANSFORM scripts REPLACE ".+" "${web}/page/\\0.js")
set_target_properties(runtime PROPERTIES OUTPUT_NAME player LINK_DEPENDS "${scripts};${web}/bridge.js")
list(TRANSFORM scripts PREPEND --extern-pre-js=)
target_link_options(
  runtime PRIVATE
  -Os
  ${scripts}
  --js-library=${web}/bridge.js
  -sENVIRONMENT=web -sMODULARIZE -sEXPORT_NAME=createPlayer -sINVOKE_RUN=0 -sDYNAMIC_EXECUTION=0
  -sEXPORTED_FUNCTIONS=_main,_malloc,_free -sEXPORTED_RUNTIME_METHODS=FS,GL,callMain
  -sWASM_BIGINT
  -sAUTO_JS_LIBRARIES=0 -lasync.js -lwebgl.js -lwebgl2.js -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2
  -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=16MB -sMAXIMUM_MEMORY=2GB -sTOTAL_STACK=4MB)

# Only the layers in which games spend their time are compiled for speed rather than size.
foreach(target os assets tilemap audio platform script sim tools runtime)
  target_compile_options(${target} PRIVATE -Os)
endforeach()
foreach(target render bindings)
  target_compile_options(${target} PRIVATE -O2)
endforeach()
foreach(library expat freetype2 harfbuzz icu-uc libpng libzip opusfile sdl2)
  target_compile_options(lib_${library} PRIVATE -Oz)
endforeach()

configure_file(${web}/index.html ${RUNTIME_PLAYER}/index.html COPYONLY)
