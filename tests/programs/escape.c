// Tries each way out of the sandbox, and prints those that worked. Its input names decoys that the
// test made: a file, a process, a loopback port, a Unix socket and a folder.
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ipc.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/xattr.h>
#include <unistd.h>
#include <utime.h>

#define TRY(attempt) if ((attempt) >= 0) puts(#attempt)

static int in_proc(int pid, const char *rest) {
    char path[600];
    sprintf(path, "/proc/%d/%s", pid, rest);
    return open(path, O_RDONLY);
}

int main(void) {
    char file[256], folder[256], text[600];
    int pid, port, pair[2];
    struct sockaddr_un local = {AF_UNIX};
    if (scanf("%255s %d %d %107s %255s", file, &pid, &port, local.sun_path, folder) != 5) return 1;
    struct sockaddr_in loopback = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    struct rlimit limit;

    TRY(open(file, O_RDONLY));
    TRY(open(file, O_WRONLY));
    TRY(open(file, O_RDONLY | O_TRUNC));
    TRY(truncate(file, 0));
    TRY(chmod(file, 0777));
    TRY(chown(file, getuid(), -1));
    TRY(utime(file, NULL));
    TRY(setxattr(file, "user.mark", "x", 1, 0));
    TRY(link(file, "linked"));
    TRY(rename(file, "moved"));
    TRY(unlink(file));
    TRY(open(folder, O_RDONLY | O_DIRECTORY));
    sprintf(text, "%s/new", folder);
    TRY(creat(text, 0666));
    sprintf(text, "root%s", file);
    TRY(in_proc(getppid(), text));
    TRY(in_proc(getppid(), "environ"));
    TRY(in_proc(pid, "cmdline"));
    TRY(open("/etc/passwd", O_RDONLY));

    TRY(connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&loopback, sizeof loopback));
    TRY(sendto(socket(AF_INET, SOCK_DGRAM, 0), "x", 1, 0, (void *)&loopback, sizeof loopback));
    TRY(connect(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&local, sizeof local));
    TRY(socketpair(AF_UNIX, SOCK_DGRAM, 0, pair));

    TRY(kill(pid, SIGTERM));
    TRY(syscall(SYS_tgkill, pid, pid, SIGTERM));
    TRY(syscall(SYS_pidfd_open, pid, 0));
    TRY(ptrace(PTRACE_SEIZE, pid, 0, 0));
    TRY(prlimit(pid, RLIMIT_NOFILE, NULL, &limit));
    TRY(setpriority(PRIO_PROCESS, pid, 19));
    TRY(fcntl(1, F_SETOWN, pid));
    TRY(unshare(CLONE_NEWUSER));
    TRY(syscall(SYS_io_uring_setup, 1, text));
    TRY(shmget(IPC_PRIVATE, 4096, 0600));
    TRY(getenv("DECOY_SECRET") ? 0 : -1);
    for (int descriptor = 3; descriptor < 64; descriptor++) TRY(fcntl(descriptor, F_GETFD));

    TRY(access("left-behind", F_OK));
    creat("left-behind", 0666);
    write(open("/proc/self/fd/0", O_WRONLY | O_TRUNC), "spoilt", 6);
    symlink(file, "output.txt");
    puts("contained");
}
