#include <algorithm>
#include <cmath>

struct Body {
    float position[3], mass;
};

// Visits each pair once, and uses Newton's third law.
void accelerate(const Body *body, float *acceleration, float softening, int n)
{
    std::fill(acceleration, acceleration + 3 * n, 0.0f);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < i; j++) {
            float apart[3], square = softening * softening;
            for (int axis = 0; axis < 3; axis++) {
                apart[axis] = body[j].position[axis] - body[i].position[axis];
                square += apart[axis] * apart[axis];
            }
            float cube = square * std::sqrt(square);
            for (int axis = 0; axis < 3; axis++) {
                acceleration[3 * i + axis] += body[j].mass * apart[axis] / cube;
                acceleration[3 * j + axis] -= body[i].mass * apart[axis] / cube;
            }
        }
}
