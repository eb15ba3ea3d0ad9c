void unfold(const float *image, float *columns, int channels, int height, int width, int size)
{
    for (int c = 0; c < channels; c++)
        for (int k = 0; k < size * size; k++)
            for (int p = 0; p < height * width; p++) {
                int y = p / width + k / size - size / 2, x = p % width + k % size - size / 2;
                int inside = y >= 0 && y < height && x >= 0 && x < width;
                *columns++ = inside ? image[(c * height + y) * width + x] : 0;
            }
}
