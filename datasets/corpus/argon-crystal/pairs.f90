! Periodic geometry and the Lennard-Jones pair force.
module pairs
  implicit none
  integer, parameter :: dp = kind(1.0d0)

contains

  pure real(dp) function nearest_image(d, box)
    real(dp), intent(in) :: d, box
    nearest_image = d
    if (d > box / 2) nearest_image = d - box
    if (d < -box / 2) nearest_image = d + box
  end function nearest_image

  ! The force divided by the distance, from the squared distance.
  pure real(dp) function pair_force(r2)
    real(dp), intent(in) :: r2
    real(dp) :: s2, s6
    s2 = 1 / r2
    s6 = s2 * s2 * s2
    pair_force = 24 * s2 * s6 * (2 * s6 - 1)
  end function pair_force
end module pairs
