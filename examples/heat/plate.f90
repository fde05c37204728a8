! Explicit time stepping of heat conduction in a plate whose edges keep their temperature.
module plate
  implicit none
  private
  public :: dp, conduct
  integer, parameter :: dp = kind(1.0d0)

contains

  ! One step of the nine-point scheme. It is stable while every diffusivity is below 0.375.
  subroutine conduct(n, old, diffusivity, new)
    integer, intent(in) :: n
    real(dp), intent(in) :: old(n, n), diffusivity(n, n)
    real(dp), intent(inout) :: new(n, n)
    real(dp) :: sides, corners
    integer :: i, j
    do j = 2, n - 1
      do i = 2, n - 1
        sides = old(i - 1, j) + old(i + 1, j) + old(i, j - 1) + old(i, j + 1)
        corners = old(i - 1, j - 1) + old(i + 1, j - 1) + old(i - 1, j + 1) + old(i + 1, j + 1)
        new(i, j) = old(i, j) + diffusivity(i, j) * (4 * sides + corners - 20 * old(i, j)) * (1.0_dp / 6)
      end do
    end do
  end subroutine conduct
end module plate
