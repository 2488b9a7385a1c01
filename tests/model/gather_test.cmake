# Tests how the build finds model files, with made-up files and a file:// URL.
cmake_minimum_required(VERSION 3.22)
include(GatherModels)

file(REMOVE_RECURSE "${SCRATCH}")

# A file's right content is its own name.
set(files absent.json forged.json stale.json sub/flat.json sub/nested.json sub/remote.json wrong_in_first.json)
foreach(file IN LISTS files)
  string(SHA256 sum "${file}")
  list(APPEND sums ${sum})
endforeach()

file(WRITE "${SCRATCH}/first/flat.json" "sub/flat.json")
file(WRITE "${SCRATCH}/first/sub/nested.json" "sub/nested.json")
file(WRITE "${SCRATCH}/first/wrong_in_first.json" "wrong")
file(WRITE "${SCRATCH}/second/wrong_in_first.json" "wrong_in_first.json")
file(WRITE "${SCRATCH}/server/forged.json" "wrong")
file(WRITE "${SCRATCH}/server/sub/remote.json" "sub/remote.json")
file(WRITE "${SCRATCH}/out/stale.json" "wrong")

function(expect_gathered url)
  acuity_gather_models(FILES ${files} SUMS ${sums} DESTINATION "${SCRATCH}/out" URL "${url}"
    FOLDERS "${SCRATCH}/first" "${SCRATCH}/nowhere" "${SCRATCH}/second")
  file(GLOB_RECURSE found RELATIVE "${SCRATCH}/out" "${SCRATCH}/out/*")
  if(NOT found STREQUAL ARGN)
    message(FATAL_ERROR "Gathered ${found}, expected ${ARGN}")
  endif()
  foreach(file IN LISTS found)
    file(READ "${SCRATCH}/out/${file}" content)
    if(NOT content STREQUAL file)
      message(FATAL_ERROR "${file} holds '${content}'")
    endif()
  endforeach()
endfunction()

string(REPLACE " " "%20" server "file://${SCRATCH}/server")
expect_gathered("" sub/flat.json sub/nested.json wrong_in_first.json)
expect_gathered("${server}" sub/flat.json sub/nested.json sub/remote.json wrong_in_first.json)

# A file of another revision comes from that revision's folder.
file(WRITE "${SCRATCH}/server/later/model/absent.json" "absent.json")
list(GET sums 0 sum)
acuity_gather_models(FILES absent.json SUMS ${sum} DESTINATION "${SCRATCH}/revised"
  URL "${server}/tag/model" URL_REVISION tag REVISIONS later)
if(NOT EXISTS "${SCRATCH}/revised/absent.json")
  message(FATAL_ERROR "A file was not taken from its own revision")
endif()

# What was gathered once needs no source again.
file(REMOVE_RECURSE "${SCRATCH}/first" "${SCRATCH}/second" "${SCRATCH}/server")
expect_gathered("${server}" sub/flat.json sub/nested.json sub/remote.json wrong_in_first.json)
