# What we change in llama.cpp's build. CMake reads this after each project(), as CMAKE_PROJECT_INCLUDE.
if(NOT PROJECT_NAME STREQUAL "llama.cpp")
    return()
endif()

# The binding forces this on in the cache, which a plain variable hides. Nothing loads it, and it
# takes longer to build than all the rest.
set(LLAMA_BUILD_COMMON OFF)
set(LLAMA_ALL_WARNINGS OFF)

# GCC drops the stores that set up the AMX tiles, and the process dies on its first batch. All of
# the AMX code stands behind this macro, whichever -march or -m flag defined it.
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-U__AMX_INT8__>")

# libllama reads files, splits text and lays out graphs. The arithmetic is in ggml, which keeps -O3.
function(compile_libllama_quickly)
    target_compile_options(llama PRIVATE -O1)
    target_precompile_headers(llama PRIVATE
        <algorithm> <array> <cmath> <functional> <map> <memory> <set> <sstream> <stdexcept>
        <string> <unordered_map> <unordered_set> <vector>)
    # Only tables, which the optimiser is slow to leave as they are.
    set_source_files_properties(src/unicode-data.cpp TARGET_DIRECTORY llama
        PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
endfunction()

if(HUSHTABLE_QUICK_BUILD AND NOT MSVC)
    cmake_language(DEFER CALL compile_libllama_quickly)
endif()
