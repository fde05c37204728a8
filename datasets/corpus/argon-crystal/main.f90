! Molecular dynamics of a cold argon crystal, with a fixed neighbour list.
program argon_crystal
  use pairs
  implicit none
  integer, parameter :: side = 10, n = side**3 / 2, steps = 310
  real(dp), parameter :: gap = 0.78_dp, box = side * gap, dt = 0.002_dp
  real(dp) :: x(3, n), v(3, n), d(3), push
  integer :: partner(60, n), partners(n), i, j, k, c, step

  i = 0
  do k = 0, side**3 - 1
    if (mod(k + k / side + k / side**2, 2) == 1) cycle
    i = i + 1
    x(:, i) = gap * [mod(k, side), mod(k / side, side), k / side**2]
    do c = 1, 3
      v(c, i) = 0.2_dp * (uniform() - 0.5_dp)
    end do
  end do
  partners = 0
  do i = 1, n
    do j = i + 1, n
      do c = 1, 3
        d(c) = nearest_image(x(c, i) - x(c, j), box)
      end do
      if (sum(d**2) > 5.4_dp) cycle
      partners(i) = partners(i) + 1
      partner(partners(i), i) = j
    end do
  end do
  do step = 1, steps
    do i = 1, n
      do k = 1, partners(i)
        j = partner(k, i)
        do c = 1, 3
          d(c) = nearest_image(x(c, i) - x(c, j), box)
        end do
        push = dt * pair_force(d(1)**2 + d(2)**2 + d(3)**2)
        v(:, i) = v(:, i) + push * d
        v(:, j) = v(:, j) - push * d
      end do
    end do
    x = x + dt * v
  end do
  print '(a, es14.6)', 'temperature', sum(v**2) / (3 * n)

contains

  ! Lehmer generator, uniform in (0, 1).
  real(dp) function uniform()
    integer, parameter :: i8 = selected_int_kind(18)
    integer(i8), save :: state = 906965_i8
    state = mod(state * 48271_i8, 2147483647_i8)
    uniform = real(state, dp) / 2147483647.0_dp
  end function uniform
end program argon_crystal
