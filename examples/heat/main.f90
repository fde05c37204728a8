! Heats one edge of a plate with a slow-conducting insert and writes the temperature profile to heat.dat.
program heat
  use plate
  implicit none
  integer, parameter :: n = 160, steps = 7500
  real(dp), allocatable :: now(:, :), next(:, :), diffusivity(:, :)
  integer :: i, step, output

  allocate (now(n, n), next(n, n), diffusivity(n, n))
  now = 20
  now(1, :) = 100
  next = now
  diffusivity = 0.3_dp
  diffusivity(40:70, 50:110) = 0.03_dp
  do step = 1, steps, 2
    call conduct(n, now, diffusivity, next)
    call conduct(n, next, diffusivity, now)
  end do

  open (newunit=output, file='heat.dat', status='replace', action='write')
  write (output, '(a)') '# position, centre temperature, mean temperature'
  do i = 1, n
    write (output, '(i4, 2f12.6)') i, now(i, n / 2), sum(now(i, :)) / n
  end do
  close (output)
  print '(a)', 'Wrote heat.dat'
end program heat
