__global__ void unfold_pixels(const float *image, float *columns, int total, int height, int width,
                              int size)
{
    int id = blockIdx.x * blockDim.x + threadIdx.x;
    if (id >= total)
        return;
    int x = id % width;
    int y = id / width % height;
    int channel = id / (width * height);
    int pad = size / 2;
    for (int dy = 0; dy < size; dy++)
        for (int dx = 0; dx < size; dx++) {
            int from_y = y + dy - pad;
            int from_x = x + dx - pad;
            int patch = (channel * size + dy) * size + dx;
            float value = 0.0f;
            if (from_y >= 0 && from_y < height && from_x >= 0 && from_x < width)
                value = image[(channel * height + from_y) * width + from_x];
            columns[(patch * height + y) * width + x] = value;
        }
}

void unfold(const float *image, float *columns, int channels, int height, int width, int size)
{
    int total = channels * height * width;
    int blocks = (total + 31) / 32;
    unfold_pixels<<<blocks, 32>>>(image, columns, total, height, width, size);
}
