! A pressure pulse in a box of two rock layers, by leapfrog steps of the acoustic wave equation.
! Writes the pressure down a borehole through the source to borehole.txt.
program wave
  implicit none
  integer, parameter :: dp = kind(1d0), nx = 18, ny = 14, nz = 12, steps = 10
  real(dp), parameter :: dt = 0.001_dp, dx = 8
  real(dp), dimension(0:nx - 1, 0:ny - 1, 0:nz - 1) :: now, old, new
  real(dp) :: speed(0:nz - 1), laplacian
  integer :: x, y, z, step, out

  speed(:6) = 2200
  speed(7:) = 3600
  do concurrent(x=0:nx - 1, y=0:ny - 1, z=0:nz - 1)
    now(x, y, z) = exp(-((x - 8)**2 + (y - 7)**2 + (z - 5)**2)/6.0_dp)
  end do
  old = now
  new = now

  do step = 1, steps
    do z = 1, nz - 2
      do y = 1, ny - 2
        do x = 1, nx - 2
          laplacian = (now(x - 1, y, z) + now(x + 1, y, z) + now(x, y - 1, z) + now(x, y + 1, z) &
                       + now(x, y, z - 1) + now(x, y, z + 1) - 6*now(x, y, z))/dx**2
          new(x, y, z) = 2*now(x, y, z) - old(x, y, z) + (speed(z)*dt)**2*laplacian
        end do
      end do
    end do
    old = now
    now = new
  end do

  open (newunit=out, file='borehole.txt', status='replace')
  do z = 0, nz - 1
    write (out, '(f6.1, f11.5)') z*dx, now(8, 7, z)
  end do
  close (out)
end program
