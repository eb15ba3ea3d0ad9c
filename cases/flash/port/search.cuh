// Newton's method kept inside a bracket, for a function that rises through its root.
#pragma once
#include "helmholtz.cuh"

class Search
{
  public:
    real x;

    // A lower end of 0 is approached but never tried.
    __device__ Search(real start, real from, real to)
        : x(fmin(fmax(start, from), to)), low(from), high(to), low_tried(from == 0),
          high_tried(false), step(to), step_before(to)
    {
    }

    // Takes the function's value and slope at x, and moves x. True after the last move.
    __device__ bool advance(real f, real slope)
    {
        bool below = f < 0;
        (below ? low : high) = x;
        (below ? low_tried : high_tried) = true;
        real tolerance = ROOT_TOLERANCE * x;
        real next = slope > 0 ? x - f / slope : below ? high : low;
        if (!(slope > 0 && fabs(next - x) <= tolerance))
            next = safeguarded(next);
        step_before = step;
        step = fabs(next - x);
        x = next;
        return step <= tolerance;
    }

  private:
    real low, high;
    bool low_tried, high_tried;
    real step, step_before;

    // An end is tried before it is bisected towards, so that a root beyond it is known at once.
    __device__ real safeguarded(real next) const
    {
        real middle = (low + high) / 2;
        if (next <= low)
            return low_tried ? middle : low;
        if (next >= high)
            return high_tried ? middle : high;
        return low_tried && high_tried && 2 * fabs(next - x) > step_before ? middle : next;
    }
};
