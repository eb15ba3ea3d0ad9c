#include <stdarg.h>
#include <stdio.h>

__attribute__((format(printf, 1, 2))) static void say(const char *format, ...)
{
    va_list rest;
    va_start(rest, format);
    vprintf(format, rest);
    va_end(rest);
}

int main(int argc, char **argv)
{
    double in[64], out[64];
    int n = 0;
    FILE *file = argc > 1 ? fopen(argv[1], "r") : stdin;
    while (file && fscanf(file, "%lf", &in[n]) == 1) // NOLINT(cert-err34-c): as programs do
        n++;
    for (int i = 0; i < n; i++) {
        out[i] = (in[(i + n - 1) % n] + 8 * in[i] + in[(i + 1) % n]) / 10;
        say("%*d%s %g%%\n", 3, i + 1, ":", out[i]);
    }
    FILE *dump = fopen("smooth.bin", "wb");
    return !dump || fwrite(out, sizeof *out, n, dump) != (size_t)n || fclose(dump);
}
