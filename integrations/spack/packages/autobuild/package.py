"""Builds autobuild from the clone that holds this file."""

from pathlib import Path

from spack.package import *


class Autobuild(CMakePackage):
    """Finds the compiler and flags that make a C, C++ or Fortran project fastest."""

    git = Path(__file__).resolve().parents[4].as_uri()

    version("main", branch="main")

    variant("tuner", default=True, description="Build all commands, and not only those that use a lock")

    generator("ninja")

    depends_on("cmake@3.22:", type="build")
    depends_on("pkgconfig", type="build")
    for library in ("boost", "cli11", "eigen", "fmt", "hwloc@2.4:", "nlohmann-json", "re2", "xxhash", "zlib-api"):
        depends_on(library)

    with when("+tuner"):
        depends_on("llvm@19 +clang", type=("build", "link", "run"))
        depends_on("papi")
        depends_on("py-torch")
        depends_on("xgboost")
        depends_on("npm", type="build")

    def cmake_args(self) -> list[str]:
        arguments = [self.define("AUTOBUILD_TESTS", False), self.define_from_variant("AUTOBUILD_TUNER", "tuner")]
        if self.spec.satisfies("+tuner"):
            # Spack has no package of D3, which draws the report's charts.
            which("npm", required=True)("install", "--prefix", self.stage.path, "--ignore-scripts", "d3@5")
            d3 = Path(self.stage.path, "node_modules", "d3")
            arguments += [self.define("D3", str(d3 / "dist" / "d3.min.js")), self.define("D3_LICENCE", str(d3 / "LICENSE"))]
            # PyTorch keeps libtorch among its Python packages.
            torch = Path(self.spec["py-torch"].prefix).glob("lib*/python*/site-packages/torch")
            arguments.append(self.define("CMAKE_PREFIX_PATH", [str(folder) for folder in torch]))
        return arguments
