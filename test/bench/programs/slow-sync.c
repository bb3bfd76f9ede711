// Preloaded into a server, this makes its disk seem slower: each sync takes DELAY_US longer. Each also adds a byte to
// the file TALLY, by which the benchmark knows that the server's syncs do come this way.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static int slowly(long call, int file) {
  int tally = open(TALLY, O_WRONLY | O_APPEND | O_CLOEXEC);
  if (tally < 0 || write(tally, ".", 1) != 1) _exit(70);
  close(tally);

  struct timespec left = {.tv_nsec = DELAY_US * 1000};
  while (nanosleep(&left, &left) != 0 && errno == EINTR) continue;
  return syscall(call, file);
}

int fsync(int file) { return slowly(SYS_fsync, file); }
int fdatasync(int file) { return slowly(SYS_fdatasync, file); }
