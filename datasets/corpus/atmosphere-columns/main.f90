! Exchanges radiation between the levels of an atmosphere and mixes them, one column at a time.
program atmosphere_columns
  implicit none
  integer, parameter :: dp = kind(1.0d0), nx = 128, ny = 64, nz = 32, steps = 6
  real(dp), save :: heat(nx, ny, nz), emitted(nx, ny, nz), absorbed(nx, ny, nz), exchange(nz, nz)
  integer :: i, j, k, l, step

  do k = 1, nz
    do l = 1, nz
      exchange(l, k) = 0.2_dp / (1 + (k - l)**2)
    end do
    do j = 1, ny
      do i = 1, nx
        heat(i, j, k) = 1 - 0.01_dp * k + 0.1_dp * uniform()
      end do
    end do
  end do
  do step = 1, steps
    emitted = (heat * heat) * (heat * heat)
    absorbed = 0
    do i = 1, nx
      do j = 1, ny
        do k = 1, nz
          do l = 1, nz
            absorbed(i, j, k) = absorbed(i, j, k) + exchange(l, k) * emitted(i, j, l)
          end do
        end do
      end do
    end do
    do i = 1, nx
      do j = 1, ny
        do k = 2, nz
          heat(i, j, k) = 0.98_dp * heat(i, j, k) + 0.02_dp * heat(i, j, k - 1) &
                          + 0.05_dp * (absorbed(i, j, k) - emitted(i, j, k))
        end do
      end do
    end do
  end do
  print '(a, es14.6)', 'mean temperature', sum(heat) / size(heat)
  print '(a, es14.6)', 'outgoing radiation', sum(emitted(:, :, nz))

contains

  ! Lehmer generator, uniform in (0, 1).
  real(dp) function uniform()
    integer, parameter :: i8 = selected_int_kind(18)
    integer(i8), save :: state = 61832_i8
    state = mod(state * 48271_i8, 2147483647_i8)
    uniform = real(state, dp) / 2147483647.0_dp
  end function uniform
end program atmosphere_columns
