real(c_float) function triple(x) bind(c)
  use iso_c_binding
  real(c_float), value :: x
  triple = 3 * x
end function
