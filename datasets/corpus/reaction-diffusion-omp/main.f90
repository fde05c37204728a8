! Grows Gray-Scott reaction-diffusion patterns on a plate, with OpenMP over the columns.
program reaction_diffusion
  implicit none
  integer, parameter :: dp = kind(1.0d0), n = 400, steps = 150
  real(dp), allocatable :: u(:, :, :), v(:, :, :)
  integer :: x, y, step

  allocate (u(n, n, 2), v(n, n, 2))
  u = 1
  v = 0
  do y = 2, n - 1
    do x = 2, n - 1
      v(x, y, 1) = 0.02_dp * uniform()
      if (mod(x, 40) > 30 .and. mod(y, 50) > 38) v(x, y, 1) = v(x, y, 1) + 0.4_dp
    end do
  end do
  do step = 1, steps
    call react(u(:, :, 1), v(:, :, 1), u(:, :, 2), v(:, :, 2))
    call react(u(:, :, 2), v(:, :, 2), u(:, :, 1), v(:, :, 1))
  end do
  print '(a, es14.6)', 'substrate', sum(u(:, :, 1))
  print '(a, es14.6)', 'catalyst', sum(v(:, :, 1))

contains

  subroutine react(a, b, new_a, new_b)
    real(dp), intent(in) :: a(n, n), b(n, n)
    real(dp), intent(inout) :: new_a(n, n), new_b(n, n)
    real(dp), parameter :: feed = 0.037_dp, decay = 0.097_dp
    real(dp) :: rate
    integer :: i, j
    !$omp parallel do private(i, rate) schedule(static)
    do j = 2, n - 1
      do i = 2, n - 1
        rate = a(i, j) * b(i, j)**2
        new_a(i, j) = a(i, j) - rate + feed * (1 - a(i, j)) &
                      + 0.2_dp * (a(i-1, j) + a(i+1, j) + a(i, j-1) + a(i, j+1) - 4 * a(i, j))
        new_b(i, j) = b(i, j) + rate - decay * b(i, j) &
                      + 0.1_dp * (b(i-1, j) + b(i+1, j) + b(i, j-1) + b(i, j+1) - 4 * b(i, j))
      end do
    end do
    !$omp end parallel do
  end subroutine react

  ! Lehmer generator, uniform in (0, 1).
  real(dp) function uniform()
    integer, parameter :: i8 = selected_int_kind(18)
    integer(i8), save :: state = 293927_i8
    state = mod(state * 48271_i8, 2147483647_i8)
    uniform = real(state, dp) / 2147483647.0_dp
  end function uniform
end program reaction_diffusion
