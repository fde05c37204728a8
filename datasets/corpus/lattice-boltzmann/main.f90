! Lets a periodic shear flow decay with the D2Q9 lattice Boltzmann method, in array syntax.
program lattice_boltzmann
  implicit none
  integer, parameter :: dp = kind(1.0d0), nx = 96, ny = 64, steps = 500
  integer, parameter :: cx(9) = [0, 1, 0, -1, 0, 1, -1, -1, 1], cy(9) = [0, 0, 1, 0, -1, 1, 1, -1, -1]
  real(dp), parameter :: w(9) = [16, 4, 4, 4, 4, 1, 1, 1, 1] / 36.0_dp, omega = 1.6_dp
  real(dp), allocatable :: f(:, :, :), post(:, :)
  real(dp) :: rho(nx, ny), ux(nx, ny), uy(nx, ny)
  integer :: i, j, q, step

  allocate (f(nx, ny, 9), post(0:nx + 1, 0:ny + 1))
  do j = 1, ny
    do i = 1, nx
      f(i, j, :) = w * (1 + cx * merge(0.15_dp, -0.15_dp, j > ny / 2))
      f(i, j, 3) = f(i, j, 3) + 0.01_dp * uniform()
    end do
  end do
  do step = 1, steps
    rho = 0
    ux = 0
    uy = 0
    do q = 1, 9
      rho = rho + f(:, :, q)
      ux = ux + cx(q) * f(:, :, q)
      uy = uy + cy(q) * f(:, :, q)
    end do
    ux = ux / rho
    uy = uy / rho
    do q = 1, 9
      post(1:nx, 1:ny) = (1 - omega) * f(:, :, q) + omega * w(q) * rho * &
        (1 + 3 * (cx(q) * ux + cy(q) * uy) + 4.5_dp * (cx(q) * ux + cy(q) * uy)**2 - 1.5_dp * (ux**2 + uy**2))
      post(0, 1:ny) = post(nx, 1:ny)
      post(nx + 1, 1:ny) = post(1, 1:ny)
      post(:, 0) = post(:, ny)
      post(:, ny + 1) = post(:, 1)
      f(:, :, q) = post(1 - cx(q):nx - cx(q), 1 - cy(q):ny - cy(q))
    end do
  end do
  print '(a, es14.6)', 'mass', sum(rho)
  print '(a, es14.6)', 'kinetic energy', sum(rho * (ux**2 + uy**2)) / 2

contains

  ! Lehmer generator, uniform in (0, 1).
  real(dp) function uniform()
    integer, parameter :: i8 = selected_int_kind(18)
    integer(i8), save :: state = 529808_i8
    state = mod(state * 48271_i8, 2147483647_i8)
    uniform = real(state, dp) / 2147483647.0_dp
  end function uniform
end program lattice_boltzmann
