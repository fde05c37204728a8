autobuild_library(sparse FOLDERS reading sampling USES support ZLIB::ZLIB)
target_link_libraries(sparse PRIVATE Boost::headers)
# This code goes through every nonzero of a matrix.
target_compile_options(sparse PRIVATE -O2)
