# What `cmake --install` installs, and the archive and the .deb that cpack makes of it.
install(TARGETS runtime)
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
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "libfontconfig1, fonts-dejavu-core, fonts-wqy-microhei, fonts-noto-color-emoji, libgl1, \
libegl1, libegl-mesa0, libgl1-mesa-dri")
include(CPack)
