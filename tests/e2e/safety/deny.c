// deny WHAT COMMAND...: runs a command as a stricter kernel would. WHAT is "namespaces", "overlays" for a
// workspace that cannot hold one, or "all" for neither namespaces nor Landlock.

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static int deny(unsigned call) {
  struct sock_filter steps[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
                                BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
                                BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
                                BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  const struct sock_fprog program = {sizeof steps / sizeof steps[0], steps};
  return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
}

int main(int argc, char** argv) {
  if (argc < 3 || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0) return 2;
  if (deny(strcmp(argv[1], "overlays") == 0 ? SYS_setxattr : SYS_unshare) != 0) return 2;
  if (strcmp(argv[1], "all") == 0 && deny(SYS_landlock_create_ruleset) != 0) return 2;
  execvp(argv[2], argv + 2);
  return 127;
}
