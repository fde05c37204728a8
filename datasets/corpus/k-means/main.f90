! Clusters feature vectors with Lloyd's k-means iteration.
program k_means
  implicit none
  integer, parameter :: dp = kind(1.0d0), features = 12, clusters = 16, rounds = 12, n = 22000
  real(dp), allocatable :: point(:, :)
  real(dp) :: centre(features, clusters), total(features, clusters), distance, best, inertia
  integer :: members(clusters), i, f, c, chosen, round

  allocate (point(features, n))
  do i = 1, n
    c = int(23 * uniform())
    do f = 1, features
      point(f, i) = mod(c * f, 7) + 3 * uniform()
    end do
  end do
  centre = point(:, 1:clusters)
  do round = 1, rounds
    total = 0
    members = 0
    inertia = 0
    do i = 1, n
      best = huge(best)
      chosen = 1
      do c = 1, clusters
        distance = sum((point(:, i) - centre(:, c))**2)
        if (distance < best) then
          best = distance
          chosen = c
        end if
      end do
      total(:, chosen) = total(:, chosen) + point(:, i)
      members(chosen) = members(chosen) + 1
      inertia = inertia + best
    end do
    do c = 1, clusters
      if (members(c) > 0) centre(:, c) = total(:, c) / members(c)
    end do
  end do
  print '(a, es14.6)', 'inertia', inertia
  print '(a, i0)', 'largest cluster ', maxval(members)

contains

  ! Lehmer generator, uniform in (0, 1).
  real(dp) function uniform()
    integer, parameter :: i8 = selected_int_kind(18)
    integer(i8), save :: state = 642234_i8
    state = mod(state * 48271_i8, 2147483647_i8)
    uniform = real(state, dp) / 2147483647.0_dp
  end function uniform
end program k_means
