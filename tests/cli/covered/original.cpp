#include <algorithm>
#include <cassert>
#include <stdexcept>
#include <string>
#include <vector>

struct Shape {
    virtual float of(float x) const = 0;
    virtual ~Shape() = default;
};

struct Same : Shape {
    float of(float x) const override
    {
        return x; //: run
    }
};

struct Twice : Shape {
    float of(float x) const override //: never
    {
        return 2 * x; //: never
    }
};

void unrelated(float *y) //: absent
{
    y[0] = 0; //: absent
}

void original(float *y, const float *x, int n, int mode)
{
    static std::string name = std::to_string(n); //: run
    assert(n > 0);                               //: run
    if (!y)                                      //: run
        throw std::invalid_argument("no y");     //: absent
    Shape *shape = new Same;                     //: run
    if (mode > 5)                                //: false
        shape = new Twice;                       //: never
    std::vector<float> copy(x, x + n);
    if (n < 0 || !(mode == 2))                                     //: false, false
        std::sort(copy.begin(), copy.end(), [](float a, float b) { //: never
            return a > b;                                          //: never
        });
    int kept = 0;
    for (int i = 0; i < n; i++) {                    //: both
        if (i < 5 && copy[i] > 0)                    //: both, true
            kept++;                                  //: run
        kept += i == 99 ? 0 : kept % 2;              //: one way
        y[i] = copy[i] < 0 ? 0 : shape->of(copy[i]); //: false
    }
    if (!(x[0] > 0 && x[1] > 0)) //: one way, one way
        kept = 0;                //: never
    y[0] = y[0] > 0 ? y[0]       //: true
                    : x[2] * 2;  //: never
    while (kept < 0)             //: false
        kept++;                  //: never
    switch (mode) {              //: case 2
    case 1:
        y[0] = 0; //: never
        break;
    case 2:
        kept++; //: run
        break;
    }
    delete shape; //: run
} //: absent
