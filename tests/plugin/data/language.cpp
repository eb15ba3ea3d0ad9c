// Wide values must survive C++'s containers, exceptions and threads.
#include <algorithm>
#include <array>
#include <atomic>
#include <complex>
#include <functional>
#include <map>
#include <memory>
#include <numeric>
#include <thread>
#include <vector>

extern "C" void expect(float value, double want);

static volatile int three = 3;
static const float tenth = 0.1f;
constexpr std::array<float, 3> weights = {0.1f, 0.2f, 1.0f / 2};

struct Shape {
    virtual ~Shape() = default;
    virtual float area() const = 0;
};

struct Square : Shape {
    float side;
    explicit Square(float side) : side(side)
    {
    }
    float area() const override
    {
        return side * side;
    }
};

struct Adds {
    float &sum, term;
    ~Adds()
    {
        sum += term;
    }
};

[[gnu::noinline]] static float thrown(float x)
{
    if (three)
        throw std::make_pair(1, x * x);
    return x;
}

[[gnu::noinline]] static int forgets_to_return(float &x)
{
    x *= tenth;
}

template <typename T> [[gnu::noinline]] static std::complex<T> step(std::complex<T> z, T by)
{
    return z * z + by;
}

static void containers(float t)
{
    std::vector<float> values;
    for (int k = 9; k > 0; k--)
        values.push_back(t * k);
    std::sort(values.begin(), values.end());
    expect(values[1], 2.0 / 3);
    expect(std::accumulate(values.begin(), values.end(), tenth), 15.1);
    std::array<float, 2> two;
    std::copy_n(values.begin(), 2, two.begin());
    expect(std::max(two[0], two[1]) * weights[three - 2], 0.4 / 3);
    std::map<int, std::pair<float, float>> named = {{1, {t, tenth}}};
    auto copy = named;
    expect(copy[1].first * copy[1].second, 1.0 / 30);
    std::unique_ptr<Shape> shape = std::make_unique<Square>(t);
    std::function<float(float)> scale = [t, u = t * t](float x) { return x * t + u; };
    expect(scale(shape->area()), 4.0 / 27);
    expect((step(std::complex<float>(t, tenth), t) / std::complex<float>(0, t)).real(), 0.2);
}

static void exceptions(float t)
{
    float sum = 0;
    try {
        Adds last{sum, t};
        sum += tenth;
        sum += thrown(t);
    } catch (const std::pair<int, float> &caught) {
        sum += caught.second;
    }
    expect(sum, 0.1 + 4.0 / 9);
    forgets_to_return(t);
    expect(t, 1.0 / 30);
}

static void threads(float t)
{
    float result = 0, sum = 0;
    std::atomic<float> shared{t};
    std::thread([&](float x) { result = x * shared.exchange(tenth); }, t).join();
    float seen = shared;
    while (!shared.compare_exchange_weak(seen, seen + result))
        ;
    expect(shared, 0.1 + 1.0 / 9);
    result = 0;
#pragma omp parallel for reduction(+ : sum) num_threads(4)
    for (int k = 0; k < 60; k++) {
        sum += t;
#pragma omp atomic
        result += tenth;
    }
    expect(sum, 20);
    expect(result, 6);
}

int main()
{
    containers(1.0f / three);
    exceptions(1.0f / three);
    threads(1.0f / three);
}
