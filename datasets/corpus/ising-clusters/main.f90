! Samples the 2-D Ising model near its critical point by flipping Wolff clusters.
program ising_clusters
  implicit none
  integer, parameter :: dp = kind(1.0d0), n = 96, flips = 4000
  integer, parameter :: di(4) = [1, -1, 0, 0], dj(4) = [0, 0, 1, -1]
  real(dp), parameter :: bond = 0.575_dp
  integer :: spin(0:n - 1, 0:n - 1), stack(2, n * n), flip, flipped, site

  spin = 1
  flipped = 0
  do flip = 1, flips
    site = int(n * n * uniform())
    call grow(mod(site, n), site / n)
  end do
  print '(a, i0)', 'spins flipped ', flipped
  print '(a, i0)', 'magnetisation ', sum(spin)
  print '(a, i0)', 'energy ', -sum(spin * (cshift(spin, 1, 1) + cshift(spin, 1, 2)))

contains

  subroutine grow(seed_i, seed_j)
    integer, intent(in) :: seed_i, seed_j
    integer :: top, old, here(2), i, j, d
    old = spin(seed_i, seed_j)
    spin(seed_i, seed_j) = -old
    stack(:, 1) = [seed_i, seed_j]
    top = 1
    do while (top > 0)
      here = stack(:, top)
      top = top - 1
      flipped = flipped + 1
      do d = 1, 4
        i = modulo(here(1) + di(d), n)
        j = modulo(here(2) + dj(d), n)
        if (spin(i, j) /= old) cycle
        if (uniform() > bond) cycle
        spin(i, j) = -old
        top = top + 1
        stack(:, top) = [i, j]
      end do
    end do
  end subroutine grow

  ! Lehmer generator, uniform in (0, 1).
  real(dp) function uniform()
    integer, parameter :: i8 = selected_int_kind(18)
    integer(i8), save :: state = 227948_i8
    state = mod(state * 48271_i8, 2147483647_i8)
    uniform = real(state, dp) / 2147483647.0_dp
  end function uniform
end program ising_clusters
