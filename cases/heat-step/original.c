/* Advances the rod in place, keeping the left neighbour's old value in `west`. */
void heat_step(float *u, float alpha, float dt, float dx, int n)
{
    float west = u[0];
    for (int i = 1; i < n - 1; i++) {
        float here = u[i];
        u[i] = here + alpha * dt * (west - 2 * here + u[i + 1]) / (dx * dx);
        west = here;
    }
}
