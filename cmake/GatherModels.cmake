# Collects model files, checked against their SHA-256 sums. Works in script mode too, for its test.

# Copies `source` to `destination` if it exists and has the sum.
function(_acuity_take_model source destination sum)
  if(NOT EXISTS "${source}" OR IS_DIRECTORY "${source}" OR EXISTS "${destination}")
    return()
  endif()
  file(SHA256 "${source}" actual)
  if(actual STREQUAL sum)
    file(COPY_FILE "${source}" "${destination}")
  else()
    message(WARNING "Ignoring ${source}: its SHA-256 sum is ${actual}, not ${sum}")
  endif()
endfunction()

# acuity_gather_models(FILES <file>... SUMS <sum>... DESTINATION <folder> FOLDERS <folder>... URL <base>
#                      [URL_REVISION <revision> REVISIONS <revision>...])
# Takes each file from the first of FOLDERS that has it, at its path or by its name alone, or else from
# below URL. Afterwards a file is in DESTINATION only if it has its sum. A missing file is no error.
# Where a folder of URL is named URL_REVISION, each file's own of REVISIONS takes its place.
function(acuity_gather_models)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "DESTINATION;URL;URL_REVISION" "FILES;SUMS;FOLDERS;REVISIONS")
  foreach(file sum revision IN ZIP_LISTS arg_FILES arg_SUMS arg_REVISIONS)
    set(destination "${arg_DESTINATION}/${file}")
    cmake_path(GET destination PARENT_PATH parent)
    cmake_path(GET destination FILENAME name)
    file(MAKE_DIRECTORY "${parent}")

    if(EXISTS "${destination}")
      file(SHA256 "${destination}" actual)
      if(NOT actual STREQUAL sum)
        file(REMOVE "${destination}")
      endif()
    endif()

    foreach(folder IN LISTS arg_FOLDERS)
      _acuity_take_model("${folder}/${file}" "${destination}" ${sum})
      if(NOT name STREQUAL file)
        _acuity_take_model("${folder}/${name}" "${destination}" ${sum})
      endif()
    endforeach()

    if(arg_URL AND NOT EXISTS "${destination}")
      string(REPLACE "/${arg_URL_REVISION}/" "/${revision}/" base "${arg_URL}/")
      file(DOWNLOAD "${base}${file}" "${destination}.download"
        STATUS status TLS_VERIFY ON INACTIVITY_TIMEOUT 15 TIMEOUT 60)
      list(POP_FRONT status code)
      if(code EQUAL 0)
        _acuity_take_model("${destination}.download" "${destination}" ${sum})
      else()
        message(STATUS "Cannot download ${base}${file}: ${status}")
        # curl's 22 and 37 mean that this one file is absent. Any other failure would repeat, perhaps slowly.
        if(NOT code MATCHES "^(22|37)$")
          set(arg_URL "")
        endif()
      endif()
      file(REMOVE "${destination}.download")
    endif()
  endforeach()
endfunction()
