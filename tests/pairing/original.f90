program smooth
  implicit none
  real :: v(64), start, finish
  real, allocatable :: w(:)
  character(len=200) :: path
  integer :: n, i, status

  call cpu_time(start)
  call get_command_argument(1, path)
  open (10, file=path, status='old')
  do n = 0, 63
    read (10, *, iostat=status) v(n + 1)
    if (status /= 0) exit
  end do
  w = [(0.1*v(modulo(i - 2, n) + 1) + 0.8*v(i) + 0.1*v(modulo(i, n) + 1), i=1, n)]
  print '(i3, f8.1)', (i, w(i), i=1, n)
  open (11, file='smooth.bin', form='unformatted')
  write (11) w
  call cpu_time(finish)
  print *, finish - start
end program smooth
