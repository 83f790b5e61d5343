# Run by cpack. Lists the packages that the runtime needs, for the .deb. CPack's own search would
# also read the players, and fail on one that is for another processor.
if(CPACK_GENERATOR STREQUAL DEB)
  # dpkg-shlibdeps works only in a folder that looks like a source package.
  set(folder ${CPACK_RUNTIME_BUILD_FOLDER}/shlibdeps)
  file(WRITE ${folder}/debian/control "")
  execute_process(
    COMMAND dpkg-shlibdeps --ignore-missing-info -O ${CPACK_RUNTIME_BUILD_FOLDER}/runtime
    WORKING_DIRECTORY ${folder}
    OUTPUT_VARIABLE output OUTPUT_STRIP_TRAILING_WHITESPACE
    ERROR_VARIABLE errors
    RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "dpkg-shlibdeps failed: ${failed} ${errors}")
  endif()
  string(REPLACE "shlibs:Depends=" "" CPACK_DEBIAN_PACKAGE_DEPENDS "${output}")
endif()
