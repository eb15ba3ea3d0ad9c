void relax(float *u, float *v, int w, int h, int steps)
{
    for (int t = 0; t < steps; t++) {
        for (int y = 0; y < h; y++)
            for (int x = 0; x < w; x++)
                v[y * w + x] = 0.375f * u[y * w + (x + w - 1) % w] +
                               0.25f * u[y * w + (x + 1) % w] +
                               0.125f * u[(y + h - 1) % h * w + x] + 0.25f * u[(y + 1) % h * w + x];
        for (int k = 0; k < w * h; k++)
            u[k] = v[k];
    }
}
