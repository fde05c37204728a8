set terminal svg size 640,400 background "white"
set output "curves.svg"
set datafile separator "\t"
set key bottom right autotitle columnhead noenhanced
set xlabel "Share of the budget spent"
set ylabel "Speed-up over the project's own build"
set grid
plot for [method=2:*] "curves.tsv" using 1:method with linespoints linewidth 2 pointtype 7 pointsize 0.6
