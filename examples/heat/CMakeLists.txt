cmake_minimum_required(VERSION 3.16)
project(heat LANGUAGES Fortran)

add_executable(heat plate.f90 main.f90)
