// Lets the `run` block read and write the elements of device buffers from the host.
extern "C" void __ulp_transfer(void *to, const void *from, unsigned long size);

// A copy of one element, written back at the end of the statement if the host changed it.
template <class T> struct __ulp_element {
    T *address;
    alignas(T) char now[sizeof(T)], fetched[sizeof(T)];

    explicit __ulp_element(T *at) : address(at)
    {
        __ulp_transfer(fetched, address, sizeof(T));
        __builtin_memcpy(now, fetched, sizeof(T));
    }
    ~__ulp_element()
    {
        if (__builtin_memcmp(now, fetched, sizeof(T)) != 0)
            __ulp_transfer((void *)address, now, sizeof(T));
    }
    T &value()
    {
        return *reinterpret_cast<T *>(now);
    }
};

template <class T> struct __ulp_elements {
    T *first;
    __ulp_element<T> operator[](long index) const
    {
        return __ulp_element<T>(first + index);
    }
};

template <class T> __ulp_elements<T> __ulp_at(T *first)
{
    return {first};
}
