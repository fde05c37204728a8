#!/bin/sh
# Gives the project the build type that it was tuned with. A variable in the shell would reach its sub-builds too.
case ${1-} in
  --build | --install | -E | -P) ;;
  *) export CMAKE_BUILD_TYPE="${CMAKE_BUILD_TYPE:-$AUTOBUILD_BUILD_TYPE}" ;;
esac
IFS=:
for folder in $PATH; do
  [ -x "$folder/cmake" ] && [ ! -e "$folder/../recipe" ] && exec "$folder/cmake" "$@"
done
echo 'cmake: command not found' >&2
exit 127
