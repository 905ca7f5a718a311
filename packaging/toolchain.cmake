# For `CC=minicc cmake --toolchain THIS_FILE`. CMake takes minicc for gcc 4.7, and so would not know how to ask it for C17.
set(CMAKE_C17_STANDARD_COMPILE_OPTION -std=c17)
set(CMAKE_C17_EXTENSION_COMPILE_OPTION -std=gnu17)
