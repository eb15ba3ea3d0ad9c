! Wide values must survive Fortran's arrays, intrinsics and calls.
module checks
  use iso_c_binding
  implicit none
  real :: rate = 0.7
  real, parameter :: weights(3) = [0.1, 0.2, 0.3]
  type point
    real :: x, y
  end type
  interface
    subroutine expect(value, want) bind(c)
      import
      real(c_float), value :: value
      real(c_double), value :: want
    end subroutine
  end interface
contains
  pure elemental real function cubed(x)
    real, intent(in) :: x
    cubed = x**3
  end function

  type(point) function swapped(p)
    type(point), intent(in) :: p
    swapped = point(p%y, p%x)
  end function
end module

subroutine scale(n, x, by)
  integer :: n
  real :: x(n), by
  x = x*by
end subroutine

program language
  use checks
  implicit none
  integer, volatile :: n
  real :: t, two(2), copy(2)
  real, allocatable :: a(:, :), b(:, :), x(:)
  complex :: z
  type(point) :: p

  n = 3
  t = 1.0/n
  call expect(weights(n)*rate, 0.21d0)
  call expect(cubed(t) + t**n, 2d0/27)
  allocate (a(40*n, 40*n), source=t)
  b = matmul(a(:, 1:1), a(1:1, :))
  call expect(b(7, 9), 1d0/9)
  x = [t, 0.1, t*t]
  call expect(sum(x) + dot_product(x, weights), 0.1d0 + 4d0/9 + 0.02d0 + 0.2d0/3)
  call expect(max(maxval(x), 0.2) - minval(x), 0.7d0/3)
  call scale(n, a(2, 1:n), 0.1)
  call expect(a(2, 2), 1d0/30)
  two = x(1:2)
  copy = two
  call expect(copy(n - 1), 0.1d0)
  where (x > 0.2) x = sqrt(x)
  call expect(x(1), 0.57735026918962576d0)
  z = cmplx(t, 0.1)
  call expect(real(z*z/cmplx(0.0, t)), 0.2d0)
  p = swapped(point(t, 0.1))
  call expect(sign(p%y, -p%x), -1d0/3)
end program
