// What the rewrites of a unit's device code refer to. It is C++11, and is not preprocessed.

template <class T> struct __ulp_plain {
    typedef T type;
};
template <class T> struct __ulp_plain<T &> : __ulp_plain<T> {
};

// Has `type` if T is a class, or a reference to one, exactly when `wanted`.
template <class T, bool wanted, class Plain = typename __ulp_plain<T>::type,
          bool = (__is_class(Plain) || __is_union(Plain)) == wanted>
struct __ulp_if_class {
};
template <class T, bool wanted, class Plain> struct __ulp_if_class<T, wanted, Plain, true> {
    typedef T type;
};

template <class T> __attribute__((host, device, always_inline)) inline T __ulp_unknown(T value)
{
    return value;
}

// The same value, which the compiler can no longer fold, except where C++ needs a constant. A
// number goes by value: the device cannot refer to a constant of the host's.
template <class T>
__attribute__((host, device, always_inline)) constexpr typename __ulp_if_class<T, false>::type
__ulp_hide(T value)
{
    return __builtin_is_constant_evaluated() ? value : __ulp_unknown(value);
}
template <class T>
__attribute__((host, device, always_inline)) constexpr
    typename __ulp_if_class<T &&, true, typename __ulp_plain<T>::type>::type
    __ulp_hide(T &&value)
{
    return static_cast<T &&>(value);
}

// Keeps an initialiser from being a constant expression.
__attribute__((host, device, always_inline)) inline void __ulp_at_run_time()
{
}
