! Propagates an acoustic wave through layered rock with a fourth-order 3-D stencil.
program seismic_wave
  implicit none
  integer, parameter :: dp = kind(1.0d0), n = 62, steps = 100
  real, allocatable :: even(:, :, :), odd(:, :, :), speed(:, :, :)
  integer :: i, j, k, step

  allocate (even(n, n, n), odd(n, n, n), speed(n, n, n))
  even = 0
  do k = 1, n
    speed(:, :, k) = 0.05 + 0.02 * (k / 12)
  end do
  do k = 3, n - 2
    do j = 3, n - 2
      do i = 3, n - 2
        even(i, j, k) = real(0.01_dp * uniform()) + 20.0 / (20 + (i - 30)**2 + (j - 25)**2 + (k - 10)**2)
      end do
    end do
  end do
  odd = even
  do step = 1, steps
    call advance(even, odd, speed)
    call advance(odd, even, speed)
  end do
  print '(a, es12.4)', 'field energy', sum(real(even, dp)**2)

contains

  ! Replaces the previous time level, held in other, with the next one.
  subroutine advance(u, other, c)
    real, intent(in) :: u(n, n, n), c(n, n, n)
    real, intent(inout) :: other(n, n, n)
    real :: near, far
    integer :: x, y, z
    do z = 3, n - 2
      do y = 3, n - 2
        do x = 3, n - 2
          near = u(x-1, y, z) + u(x+1, y, z) + u(x, y-1, z) + u(x, y+1, z) + u(x, y, z-1) + u(x, y, z+1)
          far = u(x-2, y, z) + u(x+2, y, z) + u(x, y-2, z) + u(x, y+2, z) + u(x, y, z-2) + u(x, y, z+2)
          other(x, y, z) = 2 * u(x, y, z) - other(x, y, z) &
                           + c(x, y, z) * (near * (4.0 / 3) - far * (1.0 / 12) - 7.5 * u(x, y, z))
        end do
      end do
    end do
  end subroutine advance

  ! Lehmer generator, uniform in (0, 1).
  real(dp) function uniform()
    integer, parameter :: i8 = selected_int_kind(18)
    integer(i8), save :: state = 383697_i8
    state = mod(state * 48271_i8, 2147483647_i8)
    uniform = real(state, dp) / 2147483647.0_dp
  end function uniform
end program seismic_wave
