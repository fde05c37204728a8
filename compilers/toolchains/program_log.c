// The dynamic linker loads this library into each program that the baseline's build starts, because LD_AUDIT
// names it. If the build itself has made that program, the library appends two items to the file "programs"
// beside the recipe: the current size of the record of compilations, and the program's path. Each ends in a
// zero byte.

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void note_program(const char* recipe) {
  char program[PATH_MAX] = "";
  struct stat linked;
  struct stat started;
  if (readlink("/proc/self/exe", program, sizeof program - 1) < 0 || stat(program, &linked) != 0 ||
      stat(recipe, &started) != 0 || linked.st_mtime < started.st_mtime)
    return;
  const int folder_length = (int)(strrchr(recipe, '/') - recipe);
  char file[PATH_MAX];
  struct stat record;
  snprintf(file, sizeof file, "%.*s/record", folder_length, recipe);
  if (stat(file, &record) != 0) return;
  snprintf(file, sizeof file, "%.*s/programs", folder_length, recipe);
  FILE* log = fopen(file, "ae");
  if (log == NULL) return;
  fprintf(log, "%lld%c%s%c", (long long)record.st_size, 0, program, 0);
  fclose(log);
}

// Returning 0 makes the dynamic linker unload this library again before the program starts.
unsigned la_version(unsigned version) {
  (void)version;
  const char* recipe = getenv("AUTOBUILD_RECIPE");
  if (recipe != NULL && recipe[0] == '/') note_program(recipe);
  return 0;
}
