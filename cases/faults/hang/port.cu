// For each key, the last edge that is not above it.
__global__ void find_bin(const int *edge, int edges, const int *key, int *bin)
{
    int low = 0, high = edges - 1;
    while (low < high) {                      // <-- with high = low + 1,
        int middle = (low + high) / 2;        // <-- this rounds down to low,
        if (edge[middle] <= key[threadIdx.x]) // <-- and for a key at or above it
            low = middle;                     // <-- nothing changes
        else
            high = middle - 1;
    }
    bin[threadIdx.x] = low;
}
