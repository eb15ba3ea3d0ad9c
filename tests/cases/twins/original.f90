subroutine by_value(y, x, by, n) bind(c)
  use iso_c_binding
  integer(c_int), value :: n
  real(c_float), value :: by
  real(c_float), intent(in) :: x(n)
  real(c_float), intent(out) :: y(n)
  y = by * x
end subroutine

subroutine tenth(y, x, n, shift)
  use kinds
  integer :: n, shift, i
  real(sp) :: y(n), x(n)
  do i = 1, n
    y(i) = x(i + shift) / 10.0_sp ! [shifted]
  end do
end subroutine

program never_run
  stop 1
end program
