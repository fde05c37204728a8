# shellcheck shell=bash disable=SC2016
# Needs a Spack on PATH. It gets a store of its own, and the system's packages as externals.

start_spack() {
  needs spack
  export SPACK_USER_CONFIG_PATH=$SCRATCH/spack SPACK_USER_CACHE_PATH=$SCRATCH/spack/cache
  mkdir "$SCRATCH/spack"
  jq -n --arg home "$SCRATCH/spack" '{config: {install_tree: {root: "\($home)/store"}, build_stage: ["\($home)/stage"],
    source_cache: "\($home)/sources", concretizer: "original"}}' >"$SCRATCH/spack/config.yaml"
  jq -n '{packages: ($ARGS.positional | map({(split("@")[0]): {buildable: false, externals: [{spec: ., prefix: "/usr"}]}}) | add
    | .llvm.externals[0].prefix = "/usr/lib/llvm-19" | .all = {providers: {"zlib-api": ["zlib"]}})}' --args \
    boost@1.74 cli11@2.1 cmake@3.25 eigen@3.4 fmt@9.1 gmake@4.3 hwloc@2.9 llvm@19.1+clang ninja@1.11 nlohmann-json@3.11 npm@9 papi@7 \
    pkgconf@1.8 py-torch@1.13~cuda python@3.11 re2@2022 xgboost@1.7 xxhash@0.8 zlib@1.2 >"$SCRATCH/spack/packages.yaml"
  expect 0 spack compiler find
}

case_the_recipe_installs_an_autobuild_that_tunes() {
  start_spack
  expect 0 spack repo add "$SOURCE/integrations/spack"
  expect 0 spack install "autobuild%${GCC/-/@}"
  clang_wins </dev/null
  expect 0 "$(spack location --install-dir autobuild)/bin/autobuild" tune --trials 2 --json
  json '.status == "improved" and (.counters.sources | index("llvm"))'
}

case_a_package_is_built_as_the_docs_say() {
  start_spack
  clang_wins </dev/null
  sed -i /^CC/d Makefile
  expect 0 autobuild tune --trials 1
  local recipe=$SCRATCH/repo/packages/app
  mkdir -p "$recipe"
  echo 'repo: {namespace: site}' >"$SCRATCH/repo/repo.yaml"
  expect 0 autobuild export --format shell --output "$recipe/tuned.sh"
  tar -czf "$SCRATCH/app-1.tar.gz" --transform 's,^,app/,' Makefile main.c
  cat >"$recipe/package.py" <<END
from spack.package import *
class App(MakefilePackage):
    url = "file://$SCRATCH/app-1.tar.gz"
    version("1", sha256="$(sha256sum <"$SCRATCH/app-1.tar.gz" | cut -c-64)")
    def install(self, spec, prefix):
        install("app", prefix)
$(sed -n '/^```python/,/^```$/{/^```/!p}' "$SOURCE/docs/spack.md")
END
  expect 0 spack repo add "$SCRATCH/repo"
  expect 0 spack install "app%${GCC/-/@}"
  [[ $("$(spack location --install-dir app)/app") == *'cost 5.0' ]]
}
