// Does what its argument names, here or in plain.c or arrays.f90. A line that is at fault ends with
// that name in brackets.
#include <algorithm>
#include <cstdio>
#include <cstring>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

extern "C" void in_c(const char *what, int n);
extern "C" void in_fortran(const char *what, int length, int n);

__global__ void twice(float *y, const float *x)
{
    y[threadIdx.x] = 2 * x[threadIdx.x]; // [uploaded]
}

struct alignas(256) Aligned {
    float x[3];
};

struct Partly {
    explicit Partly(int given) : set(given)
    {
    }
    int set, unset;
};

static void fail(float *room)
{
    room[3] = 1;
    throw std::runtime_error("as it should");
}

static float correct_cpp(int n)
{
    std::vector<bool> bits(100 * n);
    std::map<int, std::string> names;
    std::vector<float> grown;
    for (int i = 0; i < 300 * n; i++) {
        names[i] = std::string(i % 40, 'x') + "y";
        grown.push_back(i % 7);
    }
    bits[n] = true;
    std::stable_sort(grown.begin(), grown.end());
    std::vector<Partly> partly(n, Partly(1)), copied = partly;
    float room[4], parsed;
    try {
        fail(room);
    } catch (const std::exception &) {
        std::istringstream("1.5") >> parsed;
    }
    // The first byte of what unwritten memory holds.
    char *bytes = new char[8];
    std::istringstream("\xc1").get(bytes[0]);
    if (sscanf("193", "%hhu", (unsigned char *)&bytes[4]) != 1 || bytes[0] != bytes[4])
        abort();
    std::thread other([&] { std::fill(room, room + 3, 2.f); });
    other.join();
    Aligned *aligned = new Aligned[2]();
    if ((size_t)aligned % alignof(Aligned) || !bits[n] || bits[0] || copied[1].set != 1)
        abort();
    delete[] aligned;
    return *std::max_element(room, room + 4) + parsed + grown.back() + names[n].size();
}

static void in_cpp(const std::string &what, int n)
{
    std::vector<float> v(n);
    double *made = new double[n];
    if (what == "vector")
        v[n] = 1; // [vector]
    if (what == "algorithm")
        std::fill_n(v.begin(), n + 1, 1.f); // [algorithm]
    if (what == "new")
        printf("%g\n", made[2]); // [new]
    delete[] made;
    float *first = v.data();
    v.resize(4 * n);
    if (what == "grown")
        *first = 1; // [grown]
    if (what == "correct" && correct_cpp(n) != 2 + 1.5 + 6 + 11)
        abort();
}

int main(int, char **argv)
{
    int n = 10;
    float *x, *y, staged[10];
    in_c(argv[1], n);
    in_cpp(argv[1], n);
    in_fortran(argv[1], strlen(argv[1]), n);
    for (int i = !strcmp(argv[1], "uploaded"); i < n; i++)
        staged[i] = i;
    cudaMalloc(&x, sizeof staged);
    cudaMalloc(&y, sizeof staged);
    cudaMemcpy(x, staged, sizeof staged, cudaMemcpyHostToDevice);
    twice<<<1, n>>>(y, x);
    cudaMemcpy(staged, y, sizeof staged, cudaMemcpyDeviceToHost);
    printf("%g\n", staged[0] + staged[9]);
}
