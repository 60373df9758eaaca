// peak_memory REPORT PROGRAM [ARGUMENT...]: runs the program and writes its ru_maxrss to REPORT.
// A child's peak starts at its parent's size, so a child of Python would never show less than Python itself.
#include <cstdio>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int count, char** arguments) {
    if (count < 3) return 2;
    pid_t child = fork();
    if (child == 0) {
        execv(arguments[2], arguments + 2);
        _exit(127);
    }
    int status;
    rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0) return 1;
    FILE* report = fopen(arguments[1], "w");
    if (!report || fprintf(report, "%ld\n", usage.ru_maxrss) < 0 || fclose(report) != 0) return 1;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}
