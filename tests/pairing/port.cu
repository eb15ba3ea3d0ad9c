// Moving averages of the numbers in a file, printed and written as the originals beside it do.
// usage: port FILE [right|slip|short|chatty|notes], or one of the ways in which a kernel prints
#include <chrono>
#include <cstdio>
#include <fstream>
#include <string>
#include <vector>

__global__ void smooth(const float *in, float *out, int n, bool slips)
{
    int i = threadIdx.x;
    out[i] = 0.1f * in[(i + n - 1) % n] + 0.8f * in[i] + 0.1f * in[(i + 1 + slips) % n]; // slip
}

enum Way { KERNEL, BACKWARDS, ONE_THREAD, MISNUMBERED, TWO_FORMATS, NOTES, WAYS };

__global__ void show(const float *v, int n, Way way)
{
    for (int k = threadIdx.x; k < n; k += blockDim.x) {
        int i = way == BACKWARDS || way == TWO_FORMATS ? n - 1 - k : k;
        if (way == TWO_FORMATS && i % 2)
            printf("%3d: %.2f\n", i + 1, v[i]);
        else
            printf("%3d %.2f\n", way == MISNUMBERED ? n - i : i + 1, v[i]);
    }
}

int main(int argc, char **argv)
{
    auto start = std::chrono::steady_clock::now();
    std::string flaw = argc > 2 ? argv[2] : "right";
    std::vector<float> v;
    std::ifstream file(argv[1]);
    for (float number; file >> number;)
        v.push_back(number);
    int n = v.size();
    float *d_in, *d_out;
    cudaMalloc(&d_in, n * sizeof(float));
    cudaMalloc(&d_out, n * sizeof(float));
    cudaMemcpy(d_in, v.data(), n * sizeof(float), cudaMemcpyHostToDevice);
    smooth<<<1, n>>>(d_in, d_out, n, flaw == "slip");
    cudaMemcpy(v.data(), d_out, n * sizeof(float), cudaMemcpyDeviceToHost);
    printf("took %.3f s\n",
           std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    if (flaw == "chatty")
        printf("%d threads\n", n);
    const char *ways[] = {"kernel",      "backwards",   "one-thread",
                          "misnumbered", "two-formats", "notes"};
    Way way = KERNEL;
    while (way < WAYS && flaw != ways[way])
        way = Way(way + 1);
    if (way < WAYS)
        show<<<1, way == ONE_THREAD ? 1 : 5>>>(d_out, n, way);
    cudaDeviceSynchronize();
    for (int i = 0; way >= NOTES && i < n - (flaw == "short"); i++)
        printf("%3d %.2f\n", i + 1, v[i]);
    std::ofstream("smooth.bin").write(reinterpret_cast<const char *>(v.data()), n * sizeof(float));
}
