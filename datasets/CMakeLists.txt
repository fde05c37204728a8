autobuild_library(datasets features)

# A link, so that rows which are added later show without configuring again.
file(MAKE_DIRECTORY ${AUTOBUILD_SHARE})
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/measurements ${AUTOBUILD_SHARE}/measurements SYMBOLIC)
