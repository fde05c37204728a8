! With no argument every result is exact. With one, each shows a liberty that was taken.
program formulas
  implicit none
  integer :: n, i
  real(8), allocatable :: x(:), y(:)
  real(8) :: scale, big
  scale = 0.37d0 * command_argument_count()
  big = 1d17 * command_argument_count()
  n = 1001 + command_argument_count()
  allocate (x(n), y(n))
  x = [(scale * i, i = 1, n)]
  do i = 1, n
    y(i) = sin(x(i))
  end do
  print '(z16)', digest(y)
  y = x * x - scale * x
  print '(z16)', digest(y)
  y = (x + big) - big
  print '(z16)', digest(y)
  print '(z16)', digest([sum(x**5), dot_product(x, x), real(cmplx(x(1), x(2), 8) / cmplx(1, x(3), 8))])
contains
  integer(8) function digest(values)
    real(8), intent(in) :: values(:)
    integer :: k
    digest = 0
    do k = 1, size(values)
      digest = ieor(ishftc(digest, 7), transfer(values(k), digest))
    end do
  end function
end program
