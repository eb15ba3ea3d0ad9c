// Adds each force to the node that it acts on.
__global__ void gather_forces(const float *force, float *net, int nodes, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(&net[i % nodes], force[i]); // <-- in whatever order the threads arrive
}
