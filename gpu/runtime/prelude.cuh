// What the marking pass's rewrites refer to. It comes before the user's code in the analysis build.
#define __ULP_BOTH __attribute__((host)) __attribute__((device))
#define __ULP_INLINE __ULP_BOTH inline __attribute__((always_inline))

extern "C" __ULP_BOTH void __ulp_unsupported(const char *why);
extern "C" __ULP_BOTH void __ulp_start();

// Declared implicitly, these would be for the host alone.
#ifndef __CUDACC__
__ULP_BOTH void *operator new(unsigned long);
__ULP_BOTH void *operator new[](unsigned long);
__ULP_BOTH void operator delete(void *) noexcept;
__ULP_BOTH void operator delete[](void *) noexcept;
__ULP_BOTH void operator delete(void *, unsigned long) noexcept;
__ULP_BOTH void operator delete[](void *, unsigned long) noexcept;
#endif

// The same value, which the compiler can no longer fold, except where C++ needs a constant.
#define __ULP_HIDE(type)                                                                           \
    __ULP_INLINE constexpr type __ulp_hide(type value)                                             \
    {                                                                                              \
        if (__builtin_is_constant_evaluated())                                                     \
            return value;                                                                          \
        type copy = value;                                                                         \
        return copy;                                                                               \
    }
__ULP_HIDE(int)
__ULP_HIDE(unsigned)
__ULP_HIDE(long)
__ULP_HIDE(unsigned long)
__ULP_HIDE(float)
__ULP_HIDE(double)
__ULP_INLINE constexpr double __ulp_hide(long double value)
{
    return __ulp_hide((double)value);
}
template <class T> __ULP_INLINE constexpr T &&__ulp_hide(T &&value)
{
    return static_cast<T &&>(value);
}

// Keeps an initialiser from being a constant expression.
__ULP_INLINE void __ulp_at_run_time()
{
}

struct __ulp_place {
    const volatile void *address;
};
__ULP_INLINE void *operator new(decltype(sizeof 0), __ulp_place place)
{
    return const_cast<void *>(place.address);
}

// C's `void *`, which converts to any pointer.
struct __ulp_any {
    const void *address;
    __ULP_INLINE __ulp_any(const void *from) : address(from)
    {
    }
    template <class T> __ULP_INLINE operator T *() const
    {
        return (T *)address;
    }
    __ULP_INLINE explicit operator bool() const
    {
        return address;
    }
};
template <class T> __ULP_INLINE T __ulp_loosen(T value)
{
    return value;
}
__ULP_INLINE __ulp_any __ulp_loosen(void *value)
{
    return value;
}
__ULP_INLINE __ulp_any __ulp_loosen(const void *value)
{
    return value;
}

// The memory of a variable-length array, freed where the array's scope ends.
struct __ulp_storage {
    char *bytes = nullptr;
    __ULP_INLINE __ulp_any take(unsigned long size)
    {
        return bytes = new char[size];
    }
    __ULP_INLINE ~__ulp_storage()
    {
        delete[] bytes;
    }
};

// C's `abs`, which truncates a float.
__ULP_INLINE int __ulp_integer_abs(int value)
{
    return value < 0 ? -value : value;
}

// gcc's atomics, as std::shared_ptr uses them. The host's code runs as one thread.
template <class T> __ULP_INLINE T __ulp___atomic_load_n(const volatile T *at, int)
{
    return *at;
}
template <class T, class U> __ULP_INLINE T __ulp___atomic_fetch_add(volatile T *at, U term, int)
{
    T old = *at;
    *at = old + term;
    return old;
}
template <class T, class U> __ULP_INLINE T __ulp___atomic_add_fetch(volatile T *at, U term, int)
{
    return *at = *at + term;
}
__ULP_INLINE void __ulp___atomic_thread_fence(int)
{
}

// Stands for std::cout and std::cerr.
struct __ulp_sink {
    template <class T> __ULP_INLINE __ulp_sink operator<<(const T &) const
    {
        return {};
    }
};
