# shellcheck shell=bash
# The lines are joined into one, so each ends a command by itself. $0 is the tool, and $1 the native file's name.
home=${XDG_CACHE_HOME:-$HOME/.cache}/autobuild/export-@ID@-$HOSTTYPE;
if ! "$home/autobuild-wrapper" --check 2>/dev/null; then
  mapfile -d "" files <"/proc/$PPID/cmdline";
  printf -v name %b "$1";
  folder=$PWD;
  while [[ $folder ]]; do files+=("$folder/$name"); folder=${folder%/*}; done;
  for file in "${files[@]#--native-file=}" ""; do
    [[ $file ]] || { echo "autobuild: cannot find $name; run meson setup --wipe with --native-file" >&2; exit 1; };
    [[ $file == /* ]] || file=/proc/$PPID/cwd/$file;
    [[ -f $file ]] && grep -qs "^# export @ID@" "$file" && break;
  done;
  sed -n "s/\r$//; s/^#|//p" "$file" | bash -s "$home" --check || exit;
fi;
exec "$home/autobuild-wrapper" --run "$0" "${@:2}"
