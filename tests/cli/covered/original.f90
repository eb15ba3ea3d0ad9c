module sums
contains
  subroutine unused(x) !: never
    real :: x
    x = 0 !: never
  end subroutine !: absent
end module

program original
  real, allocatable :: x(:), y(:)
  real :: total
  integer :: i
  allocate(x(64)) !: run
  do i = 1, 64 !: both
    x(i) = 1 + (i - 1) / 64.0
  end do
  y = max(x, 0.5) !: run
  total = 0
  do i = 1, 64 !: both
    if (y(i) > 100) then !: false
      total = 0 !: never
    else if (i > 0) then !: true
      total = total + y(i) !: run
    end if
  end do
  do while (total < 0) !: false
    total = total + 1 !: never
  end do
  select case (i) !: default
  case (3)
    total = 1 !: never
  case (7)
    total = 2 !: never
  end select
  if (total < 0) error stop 1 !: run
  print *, total
end program
