! Computes discounted rewards of a large Markov chain whose transitions are stored in ELLPACK form.
program markov_ellpack
  implicit none
  integer, parameter :: dp = kind(1.0d0), states = 400000, width = 6, iterations = 9
  integer, allocatable :: successor(:, :)
  real(dp), allocatable :: chance(:, :), reward(:), worth(:), next(:)
  integer :: s, k, iteration

  allocate (successor(states, width), chance(states, width), reward(states), worth(states), next(states))
  do s = 1, states
    reward(s) = uniform()
    do k = 1, width
      successor(s, k) = 1 + int(states * uniform())
      chance(s, k) = (k + reward(s)) / (width * (width + 1) / 2 + width * reward(s))
    end do
  end do
  worth = 0
  do iteration = 1, iterations
    next = reward
    call accumulate(0.95_dp, worth, next)
    worth = next
  end do
  print '(a, es14.6)', 'mean worth', sum(worth) / states
  print '(a, i0)', 'best state ', maxloc(worth, 1)

contains

  subroutine accumulate(scale, x, y)
    real(dp), intent(in) :: scale, x(states)
    real(dp), intent(inout) :: y(states)
    integer :: row, slot
    do slot = 1, width
      do row = 1, states
        y(row) = y(row) + scale * chance(row, slot) * x(successor(row, slot))
      end do
    end do
  end subroutine accumulate

  ! Lehmer generator, uniform in (0, 1).
  real(dp) function uniform()
    integer, parameter :: i8 = selected_int_kind(18)
    integer(i8), save :: state = 962564_i8
    state = mod(state * 48271_i8, 2147483647_i8)
    uniform = real(state, dp) / 2147483647.0_dp
  end function uniform
end program markov_ellpack
