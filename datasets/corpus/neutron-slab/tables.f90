! Search and interpolation in sorted tables.
module tables
  implicit none
  integer, parameter :: dp = kind(1.0d0)

contains

  ! The interval of grid that holds x, clamped to the first and the last.
  pure integer function locate(grid, x) result(low)
    real(dp), intent(in) :: grid(:), x
    integer :: high, middle
    low = 1
    high = size(grid)
    do while (high - low > 1)
      middle = (low + high) / 2
      if (grid(middle) > x) then
        high = middle
      else
        low = middle
      end if
    end do
  end function locate

  pure real(dp) function blend(values, at, part)
    real(dp), intent(in) :: values(:), part
    integer, intent(in) :: at
    blend = values(at) + part * (values(at + 1) - values(at))
  end function blend
end module tables
