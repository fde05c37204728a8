! Solves the 1-D Euler equations in a closed shock tube by finite volumes with Rusanov fluxes.
program shock_tube
  use gas
  implicit none
  integer, parameter :: cells = 1500, steps = 2000
  real(dp), parameter :: ratio = 0.25_dp, mirror(3) = [1, -1, 1]
  real(dp) :: q(3, 0:cells + 1), face(3, 0:cells), fastest
  integer :: i, step

  do i = 1, cells
    q(1, i) = merge(1.0_dp, 0.2_dp, i < cells / 2) + 0.02_dp * uniform()
    q(2, i) = 0
    q(3, i) = merge(2.5_dp, 0.4_dp, i < cells / 2)
  end do
  do step = 1, steps
    q(:, 0) = mirror * q(:, 1)
    q(:, cells + 1) = mirror * q(:, cells)
    do i = 0, cells
      fastest = max(signal_speed(q(:, i)), signal_speed(q(:, i + 1)))
      face(:, i) = 0.5_dp * (flux(q(:, i)) + flux(q(:, i + 1)) - fastest * (q(:, i + 1) - q(:, i)))
    end do
    q(:, 1:cells) = q(:, 1:cells) - ratio * (face(:, 1:cells) - face(:, 0:cells - 1))
  end do
  print '(a, es14.6)', 'kinetic energy', sum(q(2, 1:cells)**2 / q(1, 1:cells)) / 2
  print '(a, es14.6)', 'wall pressure', pressure(q(:, cells))

contains

  ! Lehmer generator, uniform in (0, 1).
  real(dp) function uniform()
    integer, parameter :: i8 = selected_int_kind(18)
    integer(i8), save :: state = 391057_i8
    state = mod(state * 48271_i8, 2147483647_i8)
    uniform = real(state, dp) / 2147483647.0_dp
  end function uniform
end program shock_tube
