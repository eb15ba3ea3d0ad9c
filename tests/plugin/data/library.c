/* The shared library of language.c. */
struct pair {
    float x, y;
};

float library_half(float x)
{
    return x / 2;
}

struct pair library_swap(struct pair p)
{
    return (struct pair){p.y, p.x};
}
