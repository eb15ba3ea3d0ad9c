#include <math.h>

void friction(const double *reynolds, double roughness, double *factor, int n)
{
    for (int i = 0; i < n; i++) {
        double x = 7, change;
        do {
            double next = -2 * log10(roughness / 3.7 + 2.51 * x / reynolds[i]);
            change = fabs(next - x);
            x = next;
        } while (change > 1e-12);
        factor[i] = 1 / (x * x);
    }
}
