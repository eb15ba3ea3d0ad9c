! The Fortran part of main.cu.
module arrays
  use iso_c_binding
  implicit none
  type :: field
    real, allocatable :: cells(:, :)
    character(:), allocatable :: title
  end type
contains
  subroutine clear(x, n)
    integer, intent(in) :: n
    real, intent(out) :: x(*)
    integer :: i
    do i = 1, n
      x(i) = 0 ! [dummy]
    end do
  end subroutine

  subroutine stay_within(n)
    integer, intent(in) :: n
    type(field), allocatable :: fields(:), copies(:)
    real, allocatable :: shifted(:), grown(:)
    real :: square(3, 4), automatic(n), best
    character(8) :: text
    integer :: i, parsed
    allocate (shifted(100000:100000 + n), fields(2))
    shifted = 1
    grown = shifted(::2)
    grown = [grown, 2.]
    allocate (fields(1)%cells(-1:n, 0:2), source=1.)
    fields(1)%title = "first"
    copies = fields
    copies(2)%cells = copies(1)%cells(n:1:-1, :)
    call clear(square(2, 1), 11)
    automatic = [(real(i), i=1, n)]
    do i = 1, n
      if (i == 1 .or. automatic(i) > best) best = automatic(i)
    end do
    text = "12"
    read (text, *) parsed
    if (sum(grown) /= 8 .or. sum(copies(2)%cells) /= 30 .or. square(3, 4) /= 0) error stop
    if (best /= n .or. parsed /= 12 .or. copies(1)%title /= "first") error stop
  end subroutine

  subroutine in_fortran(letters, length, n) bind(c)
    integer(c_int), value :: length, n
    character(kind=c_char), intent(in) :: letters(length)
    character(length) :: what
    real, allocatable :: grid(:, :)
    real :: fixed(6)
    what = transfer(letters, what)
    allocate (grid(n, n))
    if (what == "allocated") grid(1, n + 1) = 1 ! [allocated]
    if (what == "dummy") call clear(fixed, 7)
    if (what == "unset") print *, grid(2, 1) + 1 ! [unset]
    if (what == "correct") call stay_within(n)
    call clear(grid, n)
  end subroutine
end module
