! With an argument, the automatic array and the temporary are far larger than the stack.
program arrays
  implicit none
  call smooth(100 + 4000000 * command_argument_count())
contains
  subroutine smooth(n)
    integer, intent(in) :: n
    real(8) :: work(n), total
    integer :: i
    do i = 1, n
      work(i) = i * (1 + 0.1d0 * (n / 1000))
    end do
    work = work(n:1:-1)
    total = 0
    do i = 2, n
      total = total + work(i) * work(i - 1)
    end do
    print '(es24.16)', total
  end subroutine
end program
