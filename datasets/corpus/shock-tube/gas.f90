! An ideal gas, as functions of the conserved density, momentum and energy.
module gas
  implicit none
  integer, parameter :: dp = kind(1.0d0)
  real(dp), parameter :: heat_ratio = 1.4_dp

contains

  pure real(dp) function pressure(q)
    real(dp), intent(in) :: q(3)
    pressure = (heat_ratio - 1) * (q(3) - 0.5_dp * q(2)**2 / q(1))
  end function pressure

  pure real(dp) function signal_speed(q)
    real(dp), intent(in) :: q(3)
    signal_speed = abs(q(2) / q(1)) + sqrt(heat_ratio * pressure(q) / q(1))
  end function signal_speed

  pure function flux(q) result(f)
    real(dp), intent(in) :: q(3)
    real(dp) :: f(3)
    f(1) = q(2)
    f(2) = q(2)**2 / q(1) + pressure(q)
    f(3) = (q(3) + pressure(q)) * q(2) / q(1)
  end function flux
end module gas
