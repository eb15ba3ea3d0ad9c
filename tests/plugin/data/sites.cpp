// The guest prints the hooks of lines from 1000 on, which the test knows by heart.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <sstream>
#include <unistd.h>

static volatile int three = 3;

static float relative_error(float got, float want)
{
    return std::fabs(got - want) / want;
}

int main()
{
    float t = 1.0f / three, pair[2] = {t, t}, *heap = (float *)malloc(8);
    int counts[2] = {three, three};
    std::stringstream text("0.5 7");
    FILE *nowhere = fopen("/dev/null", "w");
    volatile float sink;
    volatile bool is_far;
#line 1000
    is_far = std::fabs(pair[three - 3] - t) > 1e-3f;
    sink = std::max(t, 0.1f);
    is_far = counts[three - 3] != counts[three - 2];
    fprintf(nowhere, "%f %d", t, 7);
    fwrite(pair + three - 2, 4, 1, nowhere);
    fwrite(heap, 4, 0, nowhere);
    text >> pair[1] >> counts[1];
    text << pair[0] << three;
#line 100
    sink = std::stof("0.25") + std::stof(text.str());
    if (sink > 0) // a lost value is a NaN to the guest
        puts("parsed");
    // The guest decides comparisons, and may change what a call gives.
    if (relative_error(t + 1e-9f, t) > 0 && getpid() == 42)
        puts("answered");
}
