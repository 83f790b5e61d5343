# mpg123 is the MP3 decoder that systems have. But it is under the LGPL, which would bind everyone
# who ships a game with it linked statically, so the players use dr_mp3.
if(RUNTIME_PLAYER)
  find_libraries(MP3 dr_mp3)
  set_source_files_properties(codec_mp3_mpg123.c PROPERTIES HEADER_FILE_ONLY ON)
else()
  find_libraries(MP3 libmpg123>=1.27)
  set_source_files_properties(codec_mp3_dr.c PROPERTIES HEADER_FILE_ONLY ON)
endif()
find_libraries(CODECS vorbisfile ogg flac opusfile speexdsp)
add_layer(PUBLIC core assets PRIVATE Libraries::SDL Libraries::CODECS Libraries::MP3)
