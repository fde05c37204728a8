autobuild_library(lock FOLDERS export USES measure)
autobuild_share(export/templates export)
