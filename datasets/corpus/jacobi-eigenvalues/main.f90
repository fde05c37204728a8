! Diagonalises random symmetric matrices with cyclic Jacobi rotations, keeping the eigenvectors.
program jacobi_eigenvalues
  implicit none
  integer, parameter :: dp = kind(1.0d0), n = 90, matrices = 15
  real(dp), allocatable :: a(:, :), v(:, :)
  real(dp) :: spread_sum, weight
  integer :: m, i, j, sweep

  allocate (a(n, n), v(n, n))
  spread_sum = 0
  weight = 0
  do m = 1, matrices
    v = 0
    do j = 1, n
      v(j, j) = 1
      do i = 1, j
        a(i, j) = uniform() - 0.5_dp
        a(j, i) = a(i, j)
      end do
    end do
    do sweep = 1, 9
      do j = 2, n
        do i = 1, j - 1
          if (abs(a(i, j)) > 1.0e-13_dp) call annihilate(i, j)
        end do
      end do
    end do
    spread_sum = spread_sum + maxval(a) - minval(a)
    weight = weight + sum(abs(v))
  end do
  print '(a, es14.6)', 'spectral width', spread_sum / matrices
  print '(a, es14.6)', 'eigenvector weight', weight / matrices

contains

  subroutine annihilate(p, q)
    integer, intent(in) :: p, q
    real(dp) :: theta, t, c
    theta = (a(q, q) - a(p, p)) / (2 * a(p, q))
    t = sign(1.0_dp, theta) / (abs(theta) + sqrt(theta**2 + 1))
    c = 1 / sqrt(t**2 + 1)
    call rotate(a(:, p), a(:, q), c, t * c)
    call rotate(a(p, :), a(q, :), c, t * c)
    call rotate(v(:, p), v(:, q), c, t * c)
  end subroutine annihilate

  elemental subroutine rotate(x, y, c, s)
    real(dp), intent(inout) :: x, y
    real(dp), intent(in) :: c, s
    real(dp) :: kept
    kept = x
    x = c * kept - s * y
    y = s * kept + c * y
  end subroutine rotate

  ! Lehmer generator, uniform in (0, 1).
  real(dp) function uniform()
    integer, parameter :: i8 = selected_int_kind(18)
    integer(i8), save :: state = 619077_i8
    state = mod(state * 48271_i8, 2147483647_i8)
    uniform = real(state, dp) / 2147483647.0_dp
  end function uniform
end program jacobi_eigenvalues
