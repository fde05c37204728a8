! Follows neutrons through a shielding slab by Monte Carlo, looking up cross sections by energy.
program neutron_slab
  use tables
  implicit none
  integer, parameter :: points = 4000, neutrons = 69000
  real(dp) :: grid(points), scatter(points), capture(points), energy, depth, cosine, part, total
  integer :: i, at, reflected, passed, collisions

  do i = 1, points
    grid(i) = (real(i - 1, dp) / (points - 1))**2
    scatter(i) = 1 + uniform()
    capture(i) = 0.02_dp + 20.0_dp / (i + 50)
  end do
  reflected = 0
  passed = 0
  collisions = 0
  do i = 1, neutrons
    energy = uniform()
    depth = 0
    cosine = 1
    do
      at = locate(grid, energy)
      part = (energy - grid(at)) / (grid(at + 1) - grid(at))
      total = blend(scatter, at, part) + blend(capture, at, part)
      depth = depth - cosine * log(uniform()) / total
      if (depth < 0) reflected = reflected + 1
      if (depth > 5) passed = passed + 1
      if (depth < 0 .or. depth > 5) exit
      collisions = collisions + 1
      if (total * uniform() < blend(capture, at, part)) exit
      cosine = 2 * uniform() - 1
      energy = energy * (0.8_dp + 0.2_dp * cosine)
    end do
  end do
  print '(a, i0, a, i0)', 'reflected ', reflected, ' passed ', passed
  print '(a, i0)', 'collisions ', collisions

contains

  ! Lehmer generator, uniform in (0, 1).
  real(dp) function uniform()
    integer, parameter :: i8 = selected_int_kind(18)
    integer(i8), save :: state = 546660_i8
    state = mod(state * 48271_i8, 2147483647_i8)
    uniform = real(state, dp) / 2147483647.0_dp
  end function uniform
end program neutron_slab
