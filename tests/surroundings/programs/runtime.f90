! Uses libgfortran for what its argument names.
program runtime
  implicit none
  character(len=40) :: job, line
  integer :: unit, ticks(2), date(8)
  real(8) :: used(2), drawn(2)
  logical :: is_there

  call get_command_argument(1, job)
  select case (job)
  case ('files')
    open (newunit=unit, file='a', position='append')
    write (unit, '(a)') ' and more'
    rewind (unit)
    read (unit, '(a)') line
    close (unit)
    open (newunit=unit, file='b', status='old')
    close (unit, status='delete')
    inquire (file='b', exist=is_there)
    open (newunit=unit, file='d/a', status='replace', form='unformatted')
    write (unit) 1, 2
    close (unit)
    inquire (file='d/a', size=ticks(1))
    open (newunit=unit, status='scratch')
    write (unit, *) 'scratch'
    write (17, *) 'to fort.17'
    print *, line, is_there, ticks(1)
  case ('clocks')
    call system_clock(ticks(1))
    call system_clock(ticks(2))
    call cpu_time(used(1))
    call cpu_time(used(2))
    call date_and_time(values=date)
    print *, ticks(2) > ticks(1), used(2) > used(1), date, ticks, used
  case ('chance')
    call random_number(drawn)
    print *, drawn
  case ('start')
    call execute_command_line('touch started')
  end select
end program
