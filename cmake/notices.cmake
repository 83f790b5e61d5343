# Gathers the licences of the outside work that is compiled into the executable, for --notices.

# add_notice(TITLE FILE... [FROM REGEX]) records the licence of one piece of work. Where a file has
# other things in it, the licence is what REGEX matches.
function(add_notice title)
  cmake_parse_arguments(PARSE_ARGV 1 notice "" FROM "")
  string(REPEAT "=" 78 rule)
  set(text "\n${rule}\n${title}\n${rule}\n")
  foreach(path ${notice_UNPARSED_ARGUMENTS})
    file(READ ${path} licence)
    if(notice_FROM)
      string(REGEX MATCH "${notice_FROM}" licence "${licence}")
    endif()
    if(licence STREQUAL "")
      message(FATAL_ERROR "${path} lacks the licence of ${title}")
    endif()
    string(APPEND text "\n${licence}")
  endforeach()
  set_property(GLOBAL APPEND_STRING PROPERTY notices "${text}")
endfunction()

# Writes all that add_notice has recorded so far.
function(write_notices path)
  get_property(notices GLOBAL PROPERTY notices)
  file(WRITE ${path}.new
       "runtime ${PROJECT_VERSION} includes the following work by others.\n${notices}")
  configure_file(${path}.new ${path} COPYONLY) # It keeps its date unless it has changed.
  file(REMOVE ${path}.new)
endfunction()
