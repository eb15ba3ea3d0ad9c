module kinds
  integer, parameter :: sp = kind(1.0)
end module
