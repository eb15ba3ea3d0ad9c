// What libstdc++ keeps in its shared library for map, set, list and the unordered containers,
// and qsort, which calls back into lifted code.
// It follows the user's code in the analysis build, and only the parts in use are compiled.
#ifdef _STL_TREE_H
namespace std
{
typedef _Rb_tree_node_base __ulp_node;

__ULP_BOTH inline __ulp_node *&__ulp_child(__ulp_node *node, bool right)
{
    return right ? node->_M_right : node->_M_left;
}

__ULP_BOTH inline __ulp_node *__ulp_neighbour(__ulp_node *node, bool right)
{
    if (node->_M_color == _S_red) // the header, which is end(); every other node here is black
        return node->_M_right;
    if (__ulp_node *next = __ulp_child(node, right)) {
        while (__ulp_child(next, !right))
            next = __ulp_child(next, !right);
        return next;
    }
    while (node->_M_parent->_M_color != _S_red && node == __ulp_child(node->_M_parent, right))
        node = node->_M_parent;
    return node->_M_parent;
}

// The pointer that holds `node` in the tree.
__ULP_BOTH inline __ulp_node *&__ulp_link(__ulp_node *node)
{
    __ulp_node *parent = node->_M_parent;
    return parent->_M_color == _S_red ? parent->_M_parent
                                      : __ulp_child(parent, node == parent->_M_right);
}

__ULP_BOTH inline void __ulp_raise(__ulp_node *node)
{
    __ulp_node *parent = node->_M_parent;
    bool right = node == parent->_M_right;
    __ulp_link(parent) = node;
    node->_M_parent = parent->_M_parent;
    if ((__ulp_child(parent, right) = __ulp_child(node, !right)))
        __ulp_child(parent, right)->_M_parent = parent;
    __ulp_child(node, !right) = parent;
    parent->_M_parent = node;
}

// The tree is kept shallow as a treap, with priorities hashed from the nodes' addresses.
__ULP_BOTH inline unsigned long __ulp_priority(__ulp_node *node)
{
    unsigned long bits = (unsigned long)node * 0x9e3779b97f4a7c15;
    return (bits ^ bits >> 32) * 0x9e3779b97f4a7c15;
}

#define __ULP_STEP(name, qualifier, right)                                                         \
    __ULP_BOTH inline qualifier __ulp_node *name(qualifier __ulp_node *node) throw()               \
    {                                                                                              \
        return __ulp_neighbour((__ulp_node *)node, right);                                         \
    }
__ULP_STEP(_Rb_tree_increment, , true)
__ULP_STEP(_Rb_tree_increment, const, true)
__ULP_STEP(_Rb_tree_decrement, , false)
__ULP_STEP(_Rb_tree_decrement, const, false)

__ULP_BOTH inline void _Rb_tree_insert_and_rebalance(const bool left, __ulp_node *node,
                                                     __ulp_node *parent, __ulp_node &header) throw()
{
    *node = {_S_black, parent, nullptr, nullptr};
    if (parent == &header) {
        header._M_parent = header._M_left = header._M_right = node;
        return;
    }
    __ulp_child(parent, !left) = node;
    if (parent == __ulp_child(&header, !left))
        __ulp_child(&header, !left) = node;
    while (node->_M_parent != &header && __ulp_priority(node) > __ulp_priority(node->_M_parent))
        __ulp_raise(node);
}

__ULP_BOTH inline __ulp_node *_Rb_tree_rebalance_for_erase(__ulp_node *const node,
                                                           __ulp_node &header) throw()
{
    if (node == header._M_left)
        header._M_left = __ulp_neighbour(node, true);
    if (node == header._M_right)
        header._M_right = __ulp_neighbour(node, false);
    while (node->_M_left && node->_M_right)
        __ulp_raise(
            __ulp_child(node, __ulp_priority(node->_M_right) > __ulp_priority(node->_M_left)));
    __ulp_node *only = node->_M_left ? node->_M_left : node->_M_right;
    __ulp_link(node) = only;
    if (only)
        only->_M_parent = node->_M_parent;
    return node;
}
} // namespace std
#endif

#ifdef _STL_LIST_H
__ULP_BOTH inline void std::__detail::_List_node_base::_M_hook(_List_node_base *const next) noexcept
{
    _M_prev = next->_M_prev;
    _M_next = next;
    _M_prev->_M_next = next->_M_prev = this;
}

__ULP_BOTH inline void std::__detail::_List_node_base::_M_unhook() noexcept
{
    _M_prev->_M_next = _M_next;
    _M_next->_M_prev = _M_prev;
}
#endif

// The bucket counts differ from the library's, and so does the order of iteration, which C++
// leaves open.
#ifdef _HASHTABLE_POLICY_H
__ULP_BOTH inline std::size_t
std::__detail::_Prime_rehash_policy::_M_next_bkt(std::size_t wanted) const
{
    return wanted | 1;
}

__ULP_BOTH inline std::pair<bool, std::size_t>
std::__detail::_Prime_rehash_policy::_M_need_rehash(std::size_t buckets, std::size_t held,
                                                    std::size_t added) const
{
    return {held + added > buckets, 2 * (held + added) + 1};
}
#endif

#ifdef _STDLIB_H
// By whole words where it can, so that floats keep their precision.
__ULP_BOTH inline void __ulp_move(char *to, const char *from, size_t size)
{
    for (size_t at = 0; at < size; at += size % 4 ? 1 : 4)
        if (size % 4)
            to[at] = from[at];
        else
            *(unsigned *)(to + at) = *(const unsigned *)(from + at);
}

// A merge sort, as glibc's is, so equal elements end in the same order.
extern "C" __ULP_BOTH inline void qsort(void *base, size_t count, size_t size, __compar_fn_t order)
{
    if (count < 2)
        return;
    char *to = (char *)base, *middle = to + count / 2 * size, *end = to + count * size;
    qsort(to, count / 2, size, order);
    qsort(middle, count - count / 2, size, order);
    __ulp_storage spare;
    char *left = spare.take(middle - to), *right = middle;
    __ulp_move(left, to, middle - to);
    for (; to < right; to += size) {
        char *&next = right == end || order(left, right) <= 0 ? left : right;
        __ulp_move(to, next, size);
        next += size;
    }
}
#endif
