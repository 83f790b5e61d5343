# What `cmake --install` installs, and the archive and the .deb that cpack makes of it.
install(TARGETS runtime)
install(DIRECTORY ${PROJECT_BINARY_DIR}/players DESTINATION lib/runtime USE_SOURCE_PERMISSIONS
        OPTIONAL)
install(FILES ${PROJECT_BINARY_DIR}/NOTICES.txt DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY games/ DESTINATION ${CMAKE_INSTALL_DATADIR}/runtime/examples PATTERN ".*" EXCLUDE)
install(DIRECTORY lua/meta/ DESTINATION ${CMAKE_INSTALL_DATADIR}/runtime/annotations)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR} PATTERN runtime.1 EXCLUDE)
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES docs/runtime.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

find_program(DPKG_PROGRAM dpkg)
set(CPACK_GENERATOR TGZ)
if(DPKG_PROGRAM)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The runtime project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "plays 2D Lua games, which you edit as they run")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "A game runtime with its own physics, live reloading, rewinding and replays.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_RUNTIME_BUILD_FOLDER ${PROJECT_BINARY_DIR})
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/deb_depends.cmake)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "libfontconfig1, fonts-dejavu-core, fonts-wqy-microhei, fonts-noto-color-emoji, libgl1, \
libegl1, libegl-mesa0, libgl1-mesa-dri")
include(CPack)

# For authors on Windows: the same tree, with the Windows player as its runtime.
set(tree runtime-${PROJECT_VERSION}-Windows)
add_custom_target(
  windows_package
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${tree}
  COMMAND ${CMAKE_COMMAND} --install . --prefix ${tree}
  COMMAND ${CMAKE_COMMAND} -E copy players/windows/runtime.exe ${tree}/${CMAKE_INSTALL_BINDIR}
  COMMAND ${CMAKE_COMMAND} -E copy players/windows/NOTICES.txt ${tree}/${CMAKE_INSTALL_DOCDIR}
  COMMAND ${CMAKE_COMMAND} -E rm -r ${tree}/${CMAKE_INSTALL_BINDIR}/runtime
          ${tree}/lib/runtime/players/windows ${tree}/${CMAKE_INSTALL_MANDIR}
  COMMAND ${CMAKE_COMMAND} -E make_directory packages
  COMMAND ${CMAKE_COMMAND} -E tar cf packages/${tree}.zip --format=zip ${tree}
  COMMAND ${CMAKE_COMMAND} -E rm -r ${tree}
  WORKING_DIRECTORY ${PROJECT_BINARY_DIR}
  VERBATIM)
