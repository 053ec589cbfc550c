# Sourced by the scripts here. All that they install stays in .venv and build/.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
deps=$PWD/build/deps
cores=$(getconf _NPROCESSORS_ONLN)
export PIP_DISABLE_PIP_VERSION_CHECK=1 CMAKE_BUILD_PARALLEL_LEVEL=$cores
unset PYTHONPATH

# Runs a command under a heading, and reports its cost.
step() {
  local TIMEFORMAT="== $1: %0R s, CPU %0U + %0S s"
  echo "== $1"
  time "${@:2}"
}

# A step whose failure lets the others run. `finish` lists the failures and sets the exit status.
failures=
check() {
  step "$@" || failures+="== FAILED $1"$'\n'
}

finish() {
  printf %s "$failures"
  [[ -z $failures ]]
}

use_venv() {
  [[ -x .venv/bin/pip ]] || "${PYTHON:-python3}" -m venv .venv
  source .venv/bin/activate
}

# Builds the wheel from the sdist, so that a file missing from either fails the tests.
build_wheel() {
  pip install -q build cmake ninja
  rm -rf build/dist
  mkdir -p build
  python -m build --outdir build/dist >build/wheel.log 2>&1 || { cat build/wheel.log; return 1; }
}

install_wheel() {
  pip uninstall -qq -y grank
  pip install -q --no-compile "$(echo build/dist/*.whl)[test,lint]"
}

install_grank() {
  step "sdist and wheel" build_wheel
  step "install" install_wheel
}

# Whether HiGHS and Eigen for C++ builds can be had. CI does not skip what needs them.
can_have_deps() {
  if [[ -d $deps/include/highs ]] || command -v micromamba >/dev/null; then return; fi
  echo "== SKIPPED $1: HiGHS and Eigen come from conda-forge, and micromamba is not installed"
  [[ -z ${CI:-} ]] || exit 1
  return 1
}

install_deps() {
  [[ -d $deps/include/highs ]] || micromamba create -q -y -p "$deps" -c conda-forge highs eigen
}
