void pool(const float *x, float *y, int planes, int height, int width)
{
    for (int p = 0; p < planes; p++)
        for (int r = 0; r + 2 < height; r += 2)
            for (int c = 0; c + 2 < width; c += 2, y++) {
                const float *corner = x + (p * height + r) * width + c;
                *y = *corner;
                for (int k = 1; k < 9; k++)
                    if (corner[k / 3 * width + k % 3] > *y)
                        *y = corner[k / 3 * width + k % 3];
            }
}
